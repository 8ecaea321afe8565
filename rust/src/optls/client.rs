//! The client: a certificate verifier that checks the MAC.

use std::fmt;
use std::sync::{Arc, Mutex};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{Resumption, verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::pki_types::{CertificateDer, ServerName, SignatureVerificationAlgorithm, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::version::TLS13;
use rustls::{
    CertificateError, ClientConfig, ClientConnection, DigitallySignedStruct, Error, OtherError,
    PeerIncompatible, PeerMisbehaved, RootCertStore, SignatureScheme,
};

use super::exchange::{Exchange, KeySource, provider};
use super::{Ephemeral, SCHEME, proof};
use crate::ffi::{Context, Peer};
use crate::key_files::public_key_in;
use crate::set::context;
use crate::{PublicKey, Set};

/// Makes OPTLS connections. Any number of threads may share one.
#[derive(Clone, Debug)]
pub struct Client {
    config: ClientConfig,
    trust: Arc<Trust>,
    source: KeySource,
}

impl Client {
    /// A client that accepts this one key, with any good seed and under any name, from a
    /// [`raw_key_server`](super::raw_key_server).
    pub fn pinned<S: Set>(server_key: &PublicKey<S>, ephemeral: Ephemeral) -> Result<Self, Error> {
        let (bytes, key, context) = (server_key.to_bytes(), server_key.peer()?, context::<S>());
        Self::new(Trust::Pinned { bytes, key, set: S::NAME, context }, context, ephemeral)
    }

    /// A client that accepts a [`certificate_server`](super::certificate_server) whose chain is
    /// valid for its name, leads to `roots`, and is signed with `algorithms`. For the classical
    /// ones, pass `tls::provider(&[]).signature_verification_algorithms.all`.
    pub fn with_roots<S: Set>(
        roots: RootCertStore,
        algorithms: &'static [&'static dyn SignatureVerificationAlgorithm],
        ephemeral: Ephemeral,
    ) -> Result<Self, Error> {
        let context = context::<S>();
        Self::new(Trust::Roots { roots, algorithms, set: S::NAME, context }, context, ephemeral)
    }

    fn new(trust: Trust, context: &'static Context, ephemeral: Ephemeral) -> Result<Self, Error> {
        // This verifier trusts nobody. Each connection replaces it with its own.
        let trust = Arc::new(trust);
        let verifier = Verifier { trust: trust.clone(), exchange: Mutex::new(None) };
        let mut config = ClientConfig::builder_with_provider(provider())
            .with_protocol_versions(&[&TLS13])?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier))
            .with_no_client_auth();
        config.resumption = Resumption::disabled();
        Ok(Self { config, trust, source: KeySource::new(context, ephemeral)? })
    }

    /// The settings of later connections, such as ALPN. The verifier cannot be changed.
    pub fn config_mut(&mut self) -> &mut ClientConfig {
        &mut self.config
    }

    /// Starts a connection, which is then an ordinary one of rustls.
    pub fn connect(&self, name: ServerName<'static>) -> Result<ClientConnection, Error> {
        self.connect_with(|config| ClientConnection::new(config, name))
    }

    /// For wrappers that make the `ClientConnection` themselves. `start` must make exactly one from
    /// the configuration, on this thread and before it returns. Any other use of it fails.
    pub fn connect_with<T>(&self, start: impl FnOnce(Arc<ClientConfig>) -> T) -> T {
        let exchange = Mutex::new(Some(Exchange::announce(&self.source)));
        let verifier = Verifier { trust: self.trust.clone(), exchange };
        let mut config = self.config.clone();
        config.dangerous().set_certificate_verifier(Arc::new(verifier));
        let started = start(Arc::new(config));
        Exchange::take_announced();
        started
    }
}

enum Trust {
    Pinned {
        bytes: Vec<u8>,
        key: Arc<Peer>,
        set: &'static str,
        context: &'static Context,
    },
    Roots {
        roots: RootCertStore,
        algorithms: &'static [&'static dyn SignatureVerificationAlgorithm],
        set: &'static str,
        context: &'static Context,
    },
}

impl Trust {
    /// The validated key of a certificate that `verify_server_cert` has accepted.
    fn key_of(&self, leaf: &CertificateDer<'_>) -> Result<Arc<Peer>, Error> {
        match self {
            Self::Pinned { key, .. } => Ok(key.clone()),
            Self::Roots { set, context, .. } => {
                let der = ParsedCertificate::try_from(leaf)?.subject_public_key_info();
                let key = public_key_in(&der, set).and_then(|key| context.validate(&key));
                let key = key.map_err(|why| CertificateError::Other(OtherError(Arc::new(why))))?;
                Ok(Arc::new(key))
            }
        }
    }
}

impl fmt::Debug for Trust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pinned { .. } => f.write_str("Pinned"),
            Self::Roots { roots, .. } => roots.fmt(f),
        }
    }
}

/// Verifies one handshake.
#[derive(Debug)]
struct Verifier {
    trust: Arc<Trust>,
    /// Taken on use, so that a fresh key is wiped after the handshake, not after the connection.
    exchange: Mutex<Option<Arc<Exchange>>>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        leaf: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        match &*self.trust {
            Trust::Pinned { bytes, set, context, .. } => {
                let is_pinned = |key: &[u8]| {
                    key == bytes || context.same_curve(key, bytes) && context.validate(key).is_ok()
                };
                if !public_key_in(leaf, set).is_ok_and(|key| is_pinned(&key)) {
                    return Err(CertificateError::UnknownIssuer.into());
                }
            }
            Trust::Roots { roots, algorithms, .. } => {
                let leaf = ParsedCertificate::try_from(leaf)?;
                verify_server_cert_signed_by_trust_anchor(
                    &leaf,
                    roots,
                    intermediates,
                    now,
                    algorithms,
                )?;
                verify_server_name(&leaf, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls13_signature(
        &self,
        content: &[u8],
        leaf: &CertificateDer<'_>,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        let exchange = self.exchange.lock().ok().and_then(|mut slot| slot.take());
        let exchange = exchange.ok_or(CertificateError::BadSignature)?;
        if signed.scheme != SCHEME {
            return Err(PeerMisbehaved::SignedHandshakeWithUnadvertisedSigScheme.into());
        }
        let secret = exchange.with_static_public(&*self.trust.key_of(leaf)?)?;
        proof::check(&secret, content, signed.signature())?;
        Ok(HandshakeSignatureValid::assertion())
    }

    fn verify_tls12_signature(
        &self,
        _: &[u8],
        _: &CertificateDer<'_>,
        _: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        Err(PeerIncompatible::Tls12NotOffered.into())
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        vec![SCHEME]
    }

    fn requires_raw_public_keys(&self) -> bool {
        matches!(*self.trust, Trust::Pinned { .. })
    }
}
