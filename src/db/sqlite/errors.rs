//! Turns SQLite's errors into messages that say what to do.

use rusqlite::ErrorCode;

use crate::error::Error;

pub fn explain(error: rusqlite::Error) -> Error {
    let hint = match error.sqlite_error_code() {
        Some(ErrorCode::OperationInterrupted) => return Error::cancelled(),
        Some(ErrorCode::DiskFull | ErrorCode::SystemIoFailure) => {
            "is the database's disk full? Make room, and try again"
        }
        Some(ErrorCode::ReadOnly | ErrorCode::CannotOpen | ErrorCode::PermissionDenied) => {
            "the database's folder must exist; it, the file, and the -wal and -shm files beside it must be writable"
        }
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => "another program is writing to the file; close it",
        Some(ErrorCode::NotADatabase | ErrorCode::DatabaseCorrupt) => "check `database`, or restore a backup",
        _ => "if a table or view of keybridge's was dropped, `keybridge rebuild` makes it again",
    };
    let message = match error {
        rusqlite::Error::SqlInputError { msg, .. } => msg,
        other => other.to_string(),
    };
    Error::environment(format!("SQLite: {message}")).hint(hint)
}
