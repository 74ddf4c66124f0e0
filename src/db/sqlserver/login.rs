//! Reaches the server, and logs in.

use std::time::Duration;

use socket2::{SockRef, TcpKeepalive};
use tiberius::error::Error as DriverError;
use tokio::net::TcpStream;
use tokio_util::compat::{Compat, TokioAsyncWriteCompatExt};

use super::faults;
use super::url::Settings;
use crate::publish::target::Sent;

pub type Client = tiberius::Client<Compat<TcpStream>>;

/// What Microsoft recommends for Azure SQL.
const CONNECT_WITHIN: Duration = Duration::from_secs(30);
/// Azure's gateway sends a client on to the database's node, which may send it on to a replica.
const REDIRECTS: usize = 3;
/// Probes keep a gateway from closing a quiet connection, and end one whose server has vanished.
const KEEPALIVE: TcpKeepalive =
    TcpKeepalive::new().with_time(Duration::from_secs(30)).with_interval(Duration::from_secs(10));

pub async fn log_in(settings: &Settings) -> Sent<Client> {
    let (mut server, mut port) = (settings.host.clone(), settings.port);
    for _ in 0..=REDIRECTS {
        // A redirect may name an instance, which belongs in the login only.
        let host = server.split('\\').next().unwrap_or_default();
        let mut config = settings.config.clone();
        config.host(&server);
        config.port(port);
        config.hostname_in_certificate(settings.host_in_certificate.as_deref().unwrap_or(host));
        let socket = reach(host, port).await.map_err(|error| faults::unreachable(&error.to_string()))?;
        match tokio::time::timeout(CONNECT_WITHIN, Client::connect(config, socket.compat_write())).await {
            Ok(Ok(client)) => return Ok(client),
            Ok(Err(DriverError::Routing { host, port: next })) => (server, port) = (host, next),
            Ok(Err(error)) => return Err(faults::of_login(&error, &settings.secret)),
            Err(_) => return Err(faults::silent()),
        }
    }
    Err(faults::unreachable("it redirects again and again"))
}

async fn reach(host: &str, port: u16) -> std::io::Result<TcpStream> {
    let socket = tokio::time::timeout(CONNECT_WITHIN, TcpStream::connect((host, port))).await??;
    socket.set_nodelay(true)?;
    SockRef::from(&socket).set_tcp_keepalive(&KEEPALIVE)?;
    Ok(socket)
}
