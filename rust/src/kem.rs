//! The library's KEM: hashed Diffie-Hellman, whose ciphertext is a fresh public key.
//!
//! Its secrets are those of the OpenSSL provider and of liboqs, and differ from the key exchange's.

use std::fmt;

use rand_core::CryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::error::or_abort;
use crate::ffi::Secret;
use crate::set::context;
use crate::{Error, PublicKey, Set, SharedSecret, StaticSecret, seed};

/// A recipient's key pair. Wiped on drop.
#[derive(Clone)]
pub struct DecapsulationKey<S: Set> {
    secret: Secret,
    public: PublicKey<S>,
}

impl<S: Set> DecapsulationKey<S> {
    /// A new key pair, from 32 bytes of `rng`.
    pub fn random_from_rng<R: CryptoRng + ?Sized>(rng: &mut R) -> Self {
        Self::from_seed(&seed::from_rng(rng))
    }

    /// The key pair that this secret seed gives in every release. To store a key, store its seed.
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        let (public, secret) = or_abort(context::<S>().kem_keypair(seed));
        Self { secret, public: PublicKey::computed(public) }
    }

    /// The key that senders need.
    pub fn public_key(&self) -> &PublicKey<S> {
        &self.public
    }

    /// Validates the ciphertext, and returns its secret.
    pub fn decapsulate(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        context::<S>().decapsulate(ciphertext, &self.secret).map(SharedSecret)
    }
}

impl<S: Set> TryFrom<&StaticSecret<S>> for DecapsulationKey<S> {
    type Error = Error;

    /// Fails as [`StaticSecret::public_key`] does, since the KEM's secret depends on that key.
    fn try_from(key: &StaticSecret<S>) -> Result<Self, Error> {
        let public = key.public_key()?;
        Ok(Self {
            secret: Secret::new([key.as_bytes(), public.as_bytes()].concat().into()),
            public,
        })
    }
}

impl<S: Set> fmt::Debug for DecapsulationKey<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DecapsulationKey<{}>(..)", S::NAME)
    }
}

impl<S: Set> ZeroizeOnDrop for DecapsulationKey<S> {}

/// Validates the recipient's public key, and returns a ciphertext and its secret.
pub fn encapsulate<S: Set, R: CryptoRng + ?Sized>(
    public_key: &[u8],
    rng: &mut R,
) -> Result<(Vec<u8>, SharedSecret), Error> {
    encapsulate_from_seed::<S>(public_key, &seed::from_rng(rng))
}

/// [`encapsulate`] with the randomness given. The seed must be secret, and used once.
pub fn encapsulate_from_seed<S: Set>(
    public_key: &[u8],
    seed: &[u8; 32],
) -> Result<(Vec<u8>, SharedSecret), Error> {
    let (ciphertext, secret) = context::<S>().encapsulate(public_key, seed)?;
    Ok((ciphertext.into(), SharedSecret(secret)))
}
