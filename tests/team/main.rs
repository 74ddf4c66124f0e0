//! A team on one warehouse: history in place, four eyes, roles, many writers, connections and Citus.

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod adopted_names;
mod adoption;
mod approval;
mod citus;
mod connections;
mod late_keys;
mod many_feeds;
mod old_reports;
mod own_objects;
mod postgres_roles;
mod postgres_settings;
mod reading_ahead;
mod report_plans;
mod server;
mod sqlite_sums;
mod team;
mod tls;
mod waiting;
mod writers;
