//! Whatever fails, and whenever: the database is wholly before or wholly after, and the message says why.
#![cfg(unix)]

#[macro_use]
#[path = "../support/mod.rs"]
mod support;

mod disks;
mod hostile;
mod interruptions;
mod kills;
mod postgres_network;
mod publishing;
#[path = "../team/server.rs"]
#[expect(dead_code, reason = "the team's own tests use the rest")]
mod server;
mod shop;
