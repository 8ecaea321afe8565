//! The server: a "signing key" that computes the MAC.

use std::fmt;
use std::sync::Arc;

use rustls::pki_types::CertificateDer;
use rustls::server::{ClientHello, NoServerSessionStorage, ParsedCertificate, ResolvesServerCert};
use rustls::sign::{CertifiedKey, Signer, SigningKey};
use rustls::version::TLS13;
use rustls::{Error, InconsistentKeys, ServerConfig, SignatureAlgorithm, SignatureScheme};

use super::exchange::{Exchange, KeySource, provider};
use super::{Ephemeral, SCHEME, proof};
use crate::ffi::Secret;
use crate::key_files::public_key_in;
use crate::set::context;
use crate::{Set, StaticSecret};

/// A server that presents its bare public key (RFC 7250), for [`Client::pinned`](super::Client).
pub fn raw_key_server<S: Set>(
    key: &StaticSecret<S>,
    ephemeral: Ephemeral,
) -> Result<ServerConfig, Error> {
    let chain = vec![key.public_key()?.to_der()?.into()];
    configure(Resolver::new(key, chain, true, ephemeral)?)
}

/// A server that presents an X.509 chain, for [`Client::with_roots`](super::Client). The first
/// certificate must hold the public key of `key`, with any good seed.
pub fn certificate_server<S: Set>(
    key: &StaticSecret<S>,
    chain: Vec<CertificateDer<'static>>,
    ephemeral: Ephemeral,
) -> Result<ServerConfig, Error> {
    let leaf = ParsedCertificate::try_from(chain.first().ok_or(Error::NoCertificatesPresented)?)?;
    let public = public_key_in(&leaf.subject_public_key_info(), S::NAME).unwrap_or_default();
    if public.len() != S::PUBLIC_KEY_BYTES || !context::<S>().is_keypair(&public, key.as_bytes())? {
        return Err(InconsistentKeys::KeyMismatch.into());
    }
    configure(Resolver::new(key, chain, false, ephemeral)?)
}

fn configure(resolver: Resolver) -> Result<ServerConfig, Error> {
    let mut config = ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])?
        .with_no_client_auth()
        .with_cert_resolver(Arc::new(resolver));
    config.session_storage = Arc::new(NoServerSessionStorage {});
    config.send_tls13_tickets = 0;
    Ok(config)
}

/// A secret key that debug output leaves out.
struct StaticKey(Secret);

impl fmt::Debug for StaticKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("StaticKey(..)")
    }
}

#[derive(Debug)]
struct Resolver {
    key: Arc<StaticKey>,
    chain: Vec<CertificateDer<'static>>,
    raw: bool,
    source: KeySource,
}

impl Resolver {
    fn new<S: Set>(
        key: &StaticSecret<S>,
        chain: Vec<CertificateDer<'static>>,
        raw: bool,
        ephemeral: Ephemeral,
    ) -> Result<Self, Error> {
        let key = Arc::new(StaticKey(Secret::new(key.as_bytes().into())));
        Ok(Self { key, chain, raw, source: KeySource::new(context::<S>(), ephemeral)? })
    }
}

impl ResolvesServerCert for Resolver {
    // rustls resolves, exchanges keys and signs in one call, as it handles the ClientHello.
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        let prover = Prover { key: self.key.clone(), exchange: Exchange::announce(&self.source) };
        Some(Arc::new(CertifiedKey::new(self.chain.clone(), Arc::new(prover))))
    }

    fn only_raw_public_keys(&self) -> bool {
        self.raw
    }
}

/// The static key, bound to one handshake.
#[derive(Clone, Debug)]
struct Prover {
    key: Arc<StaticKey>,
    exchange: Arc<Exchange>,
}

impl SigningKey for Prover {
    fn choose_scheme(&self, offered: &[SignatureScheme]) -> Option<Box<dyn Signer>> {
        offered.contains(&SCHEME).then(|| Box::new(self.clone()) as _)
    }

    // Only TLS 1.2 looks at this.
    fn algorithm(&self) -> SignatureAlgorithm {
        SignatureAlgorithm::Anonymous
    }
}

impl Signer for Prover {
    fn sign(&self, content: &[u8]) -> Result<Vec<u8>, Error> {
        let secret = self.exchange.with_static_secret(&self.key.0)?;
        Ok(proof::make(&secret, content))
    }

    fn scheme(&self) -> SignatureScheme {
        SCHEME
    }
}
