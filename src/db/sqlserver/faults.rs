//! What an error of the server or the driver means, and for how long it is worth trying again.

use std::time::Duration;

use tiberius::error::{Error as DriverError, IoErrorKind, TokenError};

use crate::error::Error;
use crate::model::words::printable;
use crate::publish::target::Fault;

/// Azure SQL wakes or fails over in about a minute.
pub const PASSING: Duration = Duration::from_secs(120);
/// For what is more often a wrong URL than a passing fault.
const DOUBTFUL: Duration = Duration::from_secs(4);
/// From this severity on, the server ends the session.
const FATAL: u8 = 20;
const RIGHTS: &str = "the login lacks a right; docs/azure-sql.md lists those that it needs";
const CERTIFICATE: &str = "name the authority's certificate in ca_file, or the name that the server's own has in \
    host_in_certificate; trust_server_certificate=true encrypts without a check";

fn fault(message: &str, hint: &str, retry_for: Duration) -> Fault {
    Fault { error: Error::environment(printable(&message.replace(['\r', '\n'], " "))).hint(hint), retry_for }
}

fn hidden(text: &str, secret: &str) -> String {
    if secret.is_empty() { text.to_owned() } else { text.replace(secret, "***") }
}

pub fn unreachable(why: &str) -> Fault {
    let hint = "check the URL's host and port, and that the server runs and takes TCP connections; \
        Azure's redirect also needs the ports 11000 to 11999";
    fault(&format!("cannot connect to SQL Server: {why}"), hint, DOUBTFUL)
}

pub fn silent() -> Fault {
    let hint = "check that the port is SQL Server's; a paused Azure database needs about a minute";
    fault("cannot connect to SQL Server: it does not answer the login", hint, PASSING)
}

pub fn closed() -> Fault {
    fault("the connection to SQL Server was closed after an error", "nothing was changed", Duration::ZERO)
}

pub fn of_login(error: &DriverError, secret: &str) -> Fault {
    let refused = |why: &str, hint| {
        fault(&format!("cannot connect to SQL Server: {}", hidden(why, secret)), hint, Duration::ZERO)
    };
    match error {
        // The driver goes on with advice for programmers.
        DriverError::Tls(why) => refused(why.split(" To connect anyway").next().unwrap_or(why), CERTIFICATE),
        DriverError::Io {
            kind: IoErrorKind::InvalidData | IoErrorKind::InvalidInput | IoErrorKind::NotFound,
            message,
        } => refused(message, CERTIFICATE),
        DriverError::Protocol(why) if why.contains("encryption level") => {
            refused("it offers no encryption", "give the server a certificate, or add encrypt=false to the URL")
        }
        DriverError::Protocol(why) => refused(why, "check that the port is SQL Server's"),
        _ => of_statement(error, secret),
    }
}

pub fn of_statement(error: &DriverError, secret: &str) -> Fault {
    let (message, hint, retry_for) = match error {
        DriverError::Server(said) => {
            let (hint, retry_for) = meaning(said);
            (format!("SQL Server: {} (error {})", said.message(), said.code()), hint, retry_for)
        }
        DriverError::Io { message, .. } => (
            format!("the connection to SQL Server was lost: {message}"),
            "nothing was changed; try again once the server is back",
            PASSING,
        ),
        DriverError::Encoding(why) => (
            format!("SQL Server sent text in a code page that cannot be read: {why}"),
            "convert it in the query, as in CAST(name AS nvarchar(max)) AS name",
            Duration::ZERO,
        ),
        other => (format!("SQL Server: {other}"), "nothing was changed", Duration::ZERO),
    };
    fault(&hidden(&message, secret), hint, retry_for)
}

/// The numbers of passing faults are from Microsoft's "Troubleshoot connectivity issues and other errors".
fn meaning(said: &TokenError) -> (&'static str, Duration) {
    let lasting = |hint| (hint, Duration::ZERO);
    match said.code() {
        615 | 926 | 4221 | 10928 | 10929 | 10936 | 40197 | 40501 | 40613 | 49918..=49920 => {
            ("the database is waking, moving or busy; try again in a few minutes", PASSING)
        }
        1205 | 1222 => ("another session held locks on the same tables; try again", PASSING),
        4060 => ("check the database's name, and that the login has a user in it", DOUBTFUL),
        18456 => {
            lasting("check the login and its password, or that the token has not expired, and the database's name")
        }
        40615 => lasting("let this machine's address through the Azure server's firewall"),
        229 | 230 | 262 | 1088 | 2760 | 15247 => lasting(RIGHTS),
        3906 => lasting("the database is read-only; name the primary, and not a replica"),
        1101 | 1105 | 9002 | 40544 | 40551 | 40552 => {
            lasting("the database, its log or tempdb is full; make room, and try again")
        }
        40549 | 40553 => lasting("the work is too large for the service tier; raise that, or publish fewer feeds"),
        511 | 1701 => lasting("a row must fit in 8,060 bytes: split the feed, or declare fewer columns"),
        5074 => lasting("drop that index or other object of yours first, and make it again afterwards"),
        // Babelfish has one number for most of PostgreSQL's errors.
        _ if said.message().starts_with("permission denied") => lasting(RIGHTS),
        _ if said.class() >= FATAL => ("the server ended the session; try again once it is back", DOUBTFUL),
        _ => lasting("nothing was changed"),
    }
}
