//! Whose certificates are trusted, and the check of a server against them.

use std::sync::Arc;
use std::time::SystemTime;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, CertificateRevocationListDer, ServerName, UnixTime};
use rustls::{CertificateError, DigitallySignedStruct, RootCertStore, SignatureScheme};
use x509_cert::Certificate;
use x509_cert::der::Decode;

use crate::error::{Error, Result};

type Certificates = Vec<CertificateDer<'static>>;
type Revocations = Vec<CertificateRevocationListDer<'static>>;

#[derive(Debug)]
pub struct Authorities {
    verifier: Arc<WebPkiServerVerifier>,
    /// These may link a server to a root, but are not trusted by themselves.
    intermediates: Certificates,
}

impl Authorities {
    /// rustls would trust whatever is listed. libpq ends a chain only at a root, and only while that is valid.
    pub fn listed(listed: Certificates, revocations: Revocations, provider: &Arc<CryptoProvider>) -> Result<Self> {
        let (roots, intermediates) = listed.into_iter().partition(is_valid_root);
        Self::new(roots, intermediates, revocations, provider)
    }

    pub fn of_the_system(revocations: Revocations, provider: &Arc<CryptoProvider>) -> Result<Self> {
        Self::new(rustls_native_certs::load_native_certs().certs, Vec::new(), revocations, provider)
    }

    fn new(
        roots: Certificates,
        intermediates: Certificates,
        revocations: Revocations,
        provider: &Arc<CryptoProvider>,
    ) -> Result<Self> {
        let mut store = RootCertStore::empty();
        store.add_parsable_certificates(roots);
        if store.is_empty() {
            return Err(Error::environment("there is no root certificate to check the server against")
                .hint("sslrootcert, else ~/.postgresql/root.crt, must hold a self-signed one that has not expired"));
        }
        let builder = WebPkiServerVerifier::builder_with_provider(Arc::new(store), provider.clone());
        let verifier = builder.with_crls(revocations).enforce_revocation_expiration().build().map_err(|error| {
            Error::environment(format!("cannot use the list of revoked certificates: {error}"))
                .hint("sslcrl, else ~/.postgresql/root.crl, must hold lists of version 2")
        })?;
        Ok(Self { verifier, intermediates })
    }
}

fn is_valid_root(bytes: &CertificateDer<'_>) -> bool {
    let Ok(certificate) = Certificate::from_der(bytes) else { return false };
    let content = certificate.tbs_certificate;
    let lifetime = content.validity.not_before.to_system_time()..=content.validity.not_after.to_system_time();
    content.issuer == content.subject && lifetime.contains(&SystemTime::now())
}

#[derive(Debug)]
pub struct ServerCheck {
    /// Without them, the connection is encrypted, but to anyone.
    pub authorities: Option<Authorities>,
    pub checks_name: bool,
    pub algorithms: WebPkiSupportedAlgorithms,
}

impl ServerCertVerifier for ServerCheck {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let Some(authorities) = &self.authorities else { return Ok(ServerCertVerified::assertion()) };
        let intermediates = [intermediates, &authorities.intermediates].concat();
        match authorities.verifier.verify_server_cert(certificate, &intermediates, name, ocsp_response, now) {
            // The name is looked at last, so the chain is good.
            Err(rustls::Error::InvalidCertificate(
                CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
            )) if !self.checks_name => Ok(ServerCertVerified::assertion()),
            verdict => verdict,
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
