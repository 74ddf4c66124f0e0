//! SQL Server as a target and as a source. The ignored tests need the URL of a server in KEYBRIDGE_TEST_SQLSERVER,
//! with a login that may make schemas and logins; `tests/run` then runs them.

mod connecting;
mod fixture;
mod program;
mod source;
mod stand_ins;
mod target;
