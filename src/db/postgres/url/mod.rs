//! Connects to the PostgreSQL server that a URL names, the way `psql` would.
//!
//! [`connect_options`] puts together what the parts find. `settings` takes each setting from the URL or else from its
//! variable, such as `PGHOST`. `passwords` looks in `.pgpass` if neither has a password. `tls` sets up encryption as
//! `sslmode` asks, and `authorities` checks the server's certificate.

mod authorities;
mod passwords;
mod settings;
mod tls;

use std::error::Error as _;
use std::path::Path;
use std::time::Duration;

use tokio::task::JoinHandle;
use tokio_postgres::config::{ChannelBinding, SslMode};
use tokio_postgres::{CancelToken, Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;
use url::Url;

use self::settings::{SOCKET_FOLDERS, Settings, invalid};
use self::tls::Mode;
use crate::error::{Error, Result};

/// Like pg_dump, keybridge waits as long as its work takes, and fails rather than see only some of a table's rows.
/// Older servers lack some of the timeouts.
pub const SESSION: &str = "SET statement_timeout = 0; \
    SELECT set_config(name, '0', false) FROM unnest(ARRAY['lock_timeout', 'idle_in_transaction_session_timeout', \
    'idle_session_timeout', 'transaction_timeout']) name WHERE current_setting(name, true) IS NOT NULL; \
    SET row_security = off; SET TimeZone = 'UTC'; SET DateStyle = 'ISO, MDY'; SET extra_float_digits = 2";

pub struct ConnectOptions {
    config: Config,
    tls: MakeRustlsConnect,
}

/// Reads the URL, the variables that fill it in, and the files that they name.
pub fn connect_options(url: &Url) -> Result<ConnectOptions> {
    let settings = Settings::read(url)?;
    let port = settings.get("port").unwrap_or("5432").parse().map_err(|_| invalid("port", "a number"))?;
    let user = match settings.get("user") {
        Some(user) => user.to_owned(),
        None => whoami::username().map_err(|_| Error::usage("the URL names no user").hint("add one, or set PGUSER"))?,
    };
    let database = settings.get("dbname").unwrap_or(&user);
    let address = settings.get("hostaddr");
    let host = settings.get("host").or(address).unwrap_or_else(|| default_host(port));

    let mut config = Config::new();
    config.host(host).port(port).user(&user).dbname(database).application_name("keybridge");
    if let Some(address) = address {
        config.hostaddr(address.parse().map_err(|_| invalid("hostaddr", "an IP address"))?);
    }
    if let Some(options) = settings.get("options") {
        config.options(options);
    }
    if let Some(password) = settings.get("password") {
        config.password(password);
    } else if let Some(password) = passwords::find(host, port, database, &user) {
        config.password(password);
    }
    config.channel_binding(match settings.get("channel_binding") {
        Some("disable") => ChannelBinding::Disable,
        Some("prefer") | None => ChannelBinding::Prefer,
        Some("require") => ChannelBinding::Require,
        Some(_) => return Err(invalid("channel_binding", "disable, prefer or require")),
    });

    let mut mode = Mode::of(&settings)?;
    if host.starts_with('/') && address.is_none() {
        // The server offers no TLS on its socket.
        mode = Mode::Disable;
    }
    if mode == Mode::VerifyFull && address.is_some() && settings.get("host").is_none() {
        return Err(Error::usage("verify-full needs the server's name").hint("give host beside hostaddr"));
    }
    config.ssl_mode(match mode {
        Mode::Disable => SslMode::Disable,
        Mode::Prefer => SslMode::Prefer,
        Mode::Require | Mode::VerifyCa | Mode::VerifyFull => SslMode::Require,
    });
    Ok(ConnectOptions { config, tls: MakeRustlsConnect::new(tls::client_config(&settings, mode)?) })
}

fn default_host(port: u16) -> &'static str {
    let has_socket = |folder: &&str| Path::new(folder).join(format!(".s.PGSQL.{port}")).exists();
    SOCKET_FOLDERS.into_iter().find(has_socket).unwrap_or("localhost")
}

impl ConnectOptions {
    /// The client, and the task on the caller's runtime that has the socket. The task ends with why it was closed.
    pub async fn connect(&self, within: Duration) -> Result<(Client, JoinHandle<Result<(), tokio_postgres::Error>>)> {
        let connecting = async {
            let (client, connection) = self.config.connect(self.tls.clone()).await?;
            let socket = tokio::spawn(connection);
            client.batch_execute(SESSION).await?;
            Ok::<_, tokio_postgres::Error>((client, socket))
        };
        match tokio::time::timeout(within, connecting).await {
            Ok(Ok(connected)) => Ok(connected),
            Ok(Err(error)) => Err(cannot_connect(&cause(&error))),
            Err(_) => Err(cannot_connect("no answer")),
        }
    }

    /// Asks the server to stop the statement that a connection is running.
    pub async fn cancel(&self, token: CancelToken) -> Result<(), tokio_postgres::Error> {
        token.cancel_query(self.tls.clone()).await
    }
}

/// The driver's own text names only the kind of error.
pub fn cause(error: &tokio_postgres::Error) -> String {
    match (error.as_db_error(), error.source()) {
        (Some(refusal), _) => refusal.message().to_owned(),
        (None, Some(source)) => source.to_string(),
        (None, None) => error.to_string(),
    }
}

fn cannot_connect(why: &str) -> Error {
    let hint = if why.contains("UnsupportedCertVersion") {
        "the server's certificate is of X.509 version 1, as is the one that Citus makes; install one of version 3"
    } else if why.contains("CaUsedAsEndEntity") {
        "the server shows an authority's certificate as its own; install one that has CA:FALSE"
    } else if why.contains("invalid peer certificate") {
        "the server is checked against sslrootcert, else ~/.postgresql/root.crt, else the system's authorities, \
         and against sslcrl, else ~/.postgresql/root.crl; check these and the host's name"
    } else {
        "check the URL and that the server runs; the password comes from PGPASSWORD or .pgpass"
    };
    Error::environment(format!("cannot connect: {why}")).hint(hint)
}
