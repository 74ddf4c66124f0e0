//! What the TLS settings ask for, as the TLS library's configuration.

use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::sync::Arc;

use rustls::ClientConfig;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::version::{TLS12, TLS13};

use super::authorities::{Authorities, ServerCheck};
use super::settings::{Settings, invalid, spelled};
use crate::error::{Error, Result};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

impl Mode {
    pub fn of(settings: &Settings) -> Result<Self> {
        let trusts_system = settings.get("sslrootcert") == Some("system");
        let mode = match settings.get("sslmode").map(str::to_ascii_lowercase).as_deref() {
            None if trusts_system => Mode::VerifyFull,
            Some("disable") => Mode::Disable,
            None | Some("allow" | "prefer") => Mode::Prefer,
            Some("require") => Mode::Require,
            Some("verify-ca") => Mode::VerifyCa,
            Some("verify-full") => Mode::VerifyFull,
            Some(_) => return Err(invalid("sslmode", "disable, allow, prefer, require, verify-ca or verify-full")),
        };
        if trusts_system && mode != Mode::VerifyFull {
            return Err(Error::usage("sslrootcert=system needs sslmode=verify-full")
                .hint("anyone can get a certificate from those authorities, so the host's name must be checked"));
        }
        Ok(mode)
    }
}

pub fn client_config(settings: &Settings, mode: Mode) -> Result<ClientConfig> {
    let provider = Arc::new(rustls::crypto::aws_lc_rs::default_provider());
    let versions = match settings.get("ssl_min_protocol_version").map(str::to_ascii_lowercase).as_deref() {
        None | Some("tlsv1" | "tlsv1.1" | "tlsv1.2") => vec![&TLS13, &TLS12],
        Some("tlsv1.3") => vec![&TLS13],
        Some(_) => return Err(invalid("ssl_min_protocol_version", "TLSv1.2 or TLSv1.3")),
    };
    let (authorities, identity) = match mode {
        Mode::Disable => (None, None),
        _ => (authorities(settings, mode, &provider)?, identity(settings, &provider)?),
    };
    let check = ServerCheck {
        authorities,
        checks_name: mode == Mode::VerifyFull,
        algorithms: provider.signature_verification_algorithms,
    };
    let builder = ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&versions)
        .map_err(|error| Error::environment(format!("cannot set up TLS: {error}")))?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(check));
    Ok(match identity {
        Some(identity) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(identity))),
        None => builder.with_no_client_auth(),
    })
}

/// As in libpq, a root file counts in every mode, and no other authority counts beside it.
fn authorities(settings: &Settings, mode: Mode, provider: &Arc<CryptoProvider>) -> Result<Option<Authorities>> {
    let root = match settings.get("sslrootcert") {
        Some("system") => None,
        _ => PemFile::find(settings, "sslrootcert", "root.crt"),
    };
    let names_revocations = settings.get("sslcrl").is_some();
    if root.is_none() && mode != Mode::VerifyFull {
        if mode != Mode::VerifyCa && !names_revocations {
            return Ok(None);
        }
        let asking = if mode == Mode::VerifyCa { "verify-ca" } else { "sslcrl" };
        return Err(Error::usage(format!("{asking} needs a root certificate"))
            .hint("name it in sslrootcert, or use verify-full, which knows the system's authorities"));
    }
    let revocations = match PemFile::find(settings, "sslcrl", "root.crl") {
        Some(file) if root.is_some() || names_revocations => file.read()?,
        _ => Vec::new(),
    };
    match root {
        Some(file) => Authorities::listed(file.read()?, revocations, provider).map(Some),
        None => Authorities::of_the_system(revocations, provider).map(Some),
    }
}

fn identity(settings: &Settings, provider: &CryptoProvider) -> Result<Option<CertifiedKey>> {
    let Some(certificate) = PemFile::find(settings, "sslcert", "postgresql.crt") else { return Ok(None) };
    let chain: Vec<CertificateDer<'_>> = certificate.read()?;
    let Some(file) = PemFile::find(settings, "sslkey", "postgresql.key") else {
        return Err(Error::usage(format!("{} has no key", certificate.label)).hint("name the key's file in sslkey"));
    };
    let key: PrivateKeyDer<'_> = file.read()?.remove(0);
    // libpq lets root share a key with a group.
    let is_exposed = |file: std::fs::Metadata| file.mode() & if file.uid() == 0 { 0o037 } else { 0o077 } != 0;
    if file.path.metadata().is_ok_and(is_exposed) {
        return Err(Error::environment(format!("{} is open to other users", file.label)).hint("give it the mode 600"));
    }
    let key = provider.key_provider.load_private_key(key).map_err(|error| file.unusable(&error.to_string()))?;
    Ok(Some(CertifiedKey::new(chain, key)))
}

struct PemFile {
    path: PathBuf,
    /// For messages, in place of a setting's value, which may be a key that was pasted there.
    label: String,
}

impl PemFile {
    /// The file that the setting names, whether it exists or not; else the usual one, if it exists.
    fn find(settings: &Settings, setting: &str, usual_name: &str) -> Option<Self> {
        if let Some(path) = settings.get(setting) {
            return Some(Self { path: path.into(), label: format!("the file in {}", spelled(setting)) });
        }
        let path = std::env::home_dir()?.join(".postgresql").join(usual_name);
        path.exists().then(|| Self { label: path.display().to_string(), path })
    }

    /// At least one item.
    fn read<T: PemObject>(&self) -> Result<Vec<T>> {
        let bytes = std::fs::read(&self.path).map_err(|error| self.unusable(&error.to_string()))?;
        match T::pem_slice_iter(&bytes).collect::<Result<Vec<T>, _>>() {
            Ok(items) if !items.is_empty() => Ok(items),
            _ => Err(self.unusable("it holds nothing of the right kind")),
        }
    }

    fn unusable(&self, why: &str) -> Error {
        Error::environment(format!("cannot use {}: {why}", self.label))
            .hint("it must be a readable file in PEM format, and a key must have no passphrase")
    }
}
