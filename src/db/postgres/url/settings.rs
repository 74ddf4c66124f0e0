//! libpq's connection settings, each from the URL or else from its variable.

use std::collections::BTreeMap;

use percent_encoding::percent_decode_str;
use url::Url;

use crate::error::{Error, Result};

/// Where distributions put the server's socket.
pub const SOCKET_FOLDERS: [&str; 3] = ["/var/run/postgresql", "/private/tmp", "/tmp"];

const KNOWN: [(&str, &str); 14] = [
    ("host", "PGHOST"),
    ("hostaddr", "PGHOSTADDR"),
    ("port", "PGPORT"),
    ("dbname", "PGDATABASE"),
    ("user", "PGUSER"),
    ("password", "PGPASSWORD"),
    ("options", "PGOPTIONS"),
    ("sslmode", "PGSSLMODE"),
    ("sslrootcert", "PGSSLROOTCERT"),
    ("sslcrl", "PGSSLCRL"),
    ("sslcert", "PGSSLCERT"),
    ("sslkey", "PGSSLKEY"),
    ("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"),
    ("channel_binding", "PGCHANNELBINDING"),
];

/// Variables that can make psql check more than keybridge does, each with the values that ask for nothing.
const NOT_HONOURED: [(&str, &[&str]); 7] = [
    ("PGSERVICE", &[]),
    ("PGSSLCRLDIR", &[]),
    ("PGREQUIREAUTH", &[]),
    ("PGREQUIREPEER", &[]),
    ("PGREQUIRESSL", &["0"]),
    ("PGGSSENCMODE", &["disable", "prefer"]),
    ("PGSSLCERTMODE", &["allow"]),
];

pub struct Settings(BTreeMap<&'static str, String>);

impl Settings {
    /// No error quotes the URL, since any part of a faulty one may be the rest of a password.
    pub fn read(url: &Url) -> Result<Self> {
        for (name, harmless) in NOT_HONOURED {
            if variable(name).is_some_and(|value| !harmless.contains(&value.as_str())) {
                return Err(Error::usage(format!("{name} is set, and keybridge cannot do what it asks for"))
                    .hint("unset it for keybridge, and give sslmode, sslrootcert and sslcrl in the URL"));
            }
        }
        if url.fragment().is_some() || url.path().contains('@') {
            return Err(
                Error::usage("the database's URL is not valid").hint("in a password, write # as %23 and / as %2F")
            );
        }
        let mut values = BTreeMap::new();
        for (name, variable_name) in KNOWN {
            if let Some(value) = variable(variable_name) {
                values.insert(name, value);
            }
        }
        let port = url.port().map(|port| port.to_string()).unwrap_or_default();
        for (name, written) in [
            ("host", url.host_str().unwrap_or_default().trim_matches(['[', ']'])),
            ("port", &port),
            ("user", url.username()),
            ("password", url.password().unwrap_or_default()),
            ("dbname", url.path().trim_start_matches('/')),
        ] {
            let value = percent_decode_str(written).decode_utf8().map_err(|_| invalid(name, "UTF-8 text"))?;
            if !value.is_empty() {
                values.insert(name, value.into_owned());
            }
        }
        for (key, value) in url.query_pairs() {
            let Some((name, _)) = KNOWN.into_iter().find(|(name, _)| *name == key) else {
                // Passing over a misspelt `sslmode` would connect without checking the server.
                return Err(Error::usage("the database's URL has a setting that keybridge does not know")
                    .hint(format!("it knows {}", KNOWN.map(|(name, _)| name).join(", "))));
            };
            if value.is_empty() && name == "sslmode" {
                return Err(invalid(name, "a mode, such as verify-full"));
            }
            values.insert(name, value.into_owned());
        }
        Ok(Self(values))
    }

    /// An empty setting is an absent one.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var_os(name).filter(|value| !value.is_empty()).map(|value| value.to_string_lossy().into_owned())
}

/// Both of a setting's names, since either may have given its value.
pub fn spelled(setting: &str) -> String {
    match KNOWN.into_iter().find(|(name, _)| *name == setting) {
        Some((name, variable)) => format!("{name} (or {variable})"),
        None => setting.to_owned(),
    }
}

pub fn invalid(setting: &str, expected: &str) -> Error {
    Error::usage(format!("{} is not valid", spelled(setting))).hint(format!("it takes {expected}"))
}
