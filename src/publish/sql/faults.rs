//! What the errors of SQLite and PostgreSQL mean for a target, and which of them may pass.

use std::time::Duration;

use crate::db::postgres::is_lost;
use crate::error::{Error, ErrorKind};
use crate::publish::target::Fault;

const FOR_A_FAILOVER: Duration = Duration::from_secs(30);
const FOR_A_RESTART: Duration = Duration::from_secs(4);

pub fn fault(mut error: Error) -> Fault {
    let says = |words: &[&str]| words.iter().any(|words| error.message.contains(words));
    let retry_for = if error.kind == ErrorKind::InDoubt
        || is_lost(&error)
        || says(&["the database system is", "too many clients", "deadlock detected", "database is locked"])
    {
        FOR_A_FAILOVER
    } else if says(&["Connection refused", "Connection reset"]) {
        FOR_A_RESTART
    } else {
        Duration::ZERO
    };
    // The engines' own hints speak of the warehouse.
    let hint = if says(&["index row"]) {
        Some("a key is too long for the target's index: shorten it, or leave its feed out of `feeds`")
    } else if says(&["permission denied", "must be owner", "read-only transaction"]) {
        Some("the target must be writable, and this login must own its tables and may create more; nothing was changed")
    } else if error.hint.as_ref().is_some_and(|hint| hint.contains("`keybridge ") || hint.contains("`database`")) {
        Some("check the target's URL; nothing was changed")
    } else {
        None
    };
    error.hint = hint.map(str::to_owned).or(error.hint);
    Fault { error, retry_for }
}
