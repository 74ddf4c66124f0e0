//! `sqlserver://user:password@host:1433/database?setting=value`. No message repeats a part of it, since a password
//! with an unescaped mark may end up in any.

use percent_encoding::percent_decode_str;
use tiberius::{AuthMethod, Config, EncryptionLevel};
use url::{Host, Url};

use crate::error::{Error, Result};

const FORM: &str =
    "write sqlserver://user:password@host:1433/database, with @ / ? # % in a password as %40 %2F %3F %23 %25";
const SETTINGS: &str =
    "its settings are password_env, token_env, ca_file, host_in_certificate, trust_server_certificate and encrypt";

pub struct Settings {
    pub host: String,
    pub port: u16,
    pub host_in_certificate: Option<String>,
    /// The password or the token.
    pub secret: String,
    /// All but the address, which a redirect changes.
    pub config: Config,
}

#[derive(Default)]
struct Options {
    password_env: Option<String>,
    token_env: Option<String>,
    ca_file: Option<String>,
    host_in_certificate: Option<String>,
    trusts_any_server: bool,
    is_plain: bool,
}

impl Settings {
    pub fn read(url: &str) -> Result<Self> {
        let url = Url::parse(url.trim()).map_err(|_| malformed("cannot be read"))?;
        if url.scheme() != "sqlserver" || url.fragment().is_some() || url.path().contains(['@', ';']) {
            return Err(malformed("cannot be read"));
        }
        let host = match url.host() {
            Some(Host::Ipv6(address)) => address.to_string(),
            Some(host) => decoded(&host.to_string())?,
            None => return Err(malformed("names no host")),
        };
        if host.contains(['\\', ';', ',']) {
            return Err(
                malformed("has more than a name as its host").hint(format!("{FORM}; give a named instance's port"))
            );
        }
        let database = decoded(url.path().trim_matches('/'))?;
        if database.is_empty() {
            return Err(malformed("names no database"));
        }
        let options = Options::read(&url)?;
        let mut config = Config::new();
        config.database(database);
        config.application_name("keybridge");
        // Connecting has a limit of its own, and a statement takes as long as its work.
        config.handshake_timeout(None);
        config.command_timeout(None);
        options.set_encryption(&mut config)?;
        let secret = options.set_login(&url, &mut config)?;
        let port = url.port().unwrap_or(1433);
        Ok(Self { host, port, host_in_certificate: options.host_in_certificate, secret, config })
    }
}

impl Options {
    fn read(url: &Url) -> Result<Self> {
        let mut options = Self::default();
        for (key, value) in url.query_pairs() {
            let flag = || match value.to_ascii_lowercase().as_str() {
                "true" => Ok(true),
                "false" => Ok(false),
                _ => Err(malformed(&format!("has a wrong value for {key}")).hint("write true or false")),
            };
            match key.as_ref() {
                "password_env" => options.password_env = Some(value.to_string()),
                "token_env" => options.token_env = Some(value.to_string()),
                "ca_file" => options.ca_file = Some(value.to_string()),
                "host_in_certificate" => options.host_in_certificate = Some(value.to_string()),
                "trust_server_certificate" => options.trusts_any_server = flag()?,
                "encrypt" => options.is_plain = !flag()?,
                _ => return Err(malformed("has an unknown setting").hint(SETTINGS)),
            }
        }
        Ok(options)
    }

    /// The driver brings its own crypto provider. The PostgreSQL code names another, so neither needs a default one.
    fn set_encryption(&self, config: &mut Config) -> Result<()> {
        let names_a_check = self.ca_file.is_some() || self.host_in_certificate.is_some();
        if names_a_check && (self.is_plain || self.trusts_any_server) {
            return Err(malformed("both asks for a check of the certificate and turns it off")
                .hint("remove encrypt=false and trust_server_certificate=true, or ca_file and host_in_certificate"));
        }
        config.encryption(if self.is_plain { EncryptionLevel::NotSupported } else { EncryptionLevel::Required });
        if self.trusts_any_server {
            config.trust_cert();
        }
        if let Some(path) = &self.ca_file {
            config.trust_cert_ca_bundle(std::fs::read(path).map_err(|error| {
                Error::environment(format!("cannot read the file in ca_file: {error}"))
                    .hint("it must hold the authority's certificate in PEM format")
            })?);
        }
        Ok(())
    }

    /// Returns the secret.
    fn set_login(&self, url: &Url, config: &mut Config) -> Result<String> {
        let user = decoded(url.username())?;
        let password = match (url.password(), &self.password_env, &self.token_env) {
            (None, None, Some(_)) if self.is_plain => {
                return Err(malformed("would send a token unencrypted").hint("remove encrypt=false"));
            }
            (None, None, Some(name)) => {
                let token = variable(name, "token_env")?.trim().to_owned();
                config.authentication(AuthMethod::aad_token(&token));
                return Ok(token);
            }
            (Some(password), None, None) if !user.is_empty() => decoded(password)?,
            (None, Some(name), None) if !user.is_empty() => variable(name, "password_env")?,
            _ => {
                return Err(malformed("needs one way to log in")
                    .hint("give user:password@, or user@ with ?password_env=VARIABLE, or ?token_env=VARIABLE"));
            }
        };
        config.authentication(AuthMethod::sql_server(user, &password));
        Ok(password)
    }
}

fn variable(name: &str, setting: &str) -> Result<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty()).ok_or_else(|| {
        Error::usage(format!("the variable that {setting} names is not set"))
            .hint(format!("{setting} takes a variable's name, and not the secret itself"))
    })
}

fn decoded(text: &str) -> Result<String> {
    Ok(percent_decode_str(text).decode_utf8().map_err(|_| malformed("cannot be read"))?.into_owned())
}

fn malformed(what: &str) -> Error {
    Error::usage(format!("the URL of SQL Server {what}")).hint(FORM)
}
