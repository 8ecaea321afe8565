//! The key types, on a cheap set.

use std::collections::HashSet;
use std::thread;

use foreshore::highctidh512::{EphemeralSecret, Highctidh512, PublicKey, StaticSecret};
use foreshore::kem::{self, DecapsulationKey};
use foreshore::rand_core::{Rng, SeedableRng};
use foreshore::{Error, Set, SharedSecret};
use rand_xoshiro::Xoshiro256PlusPlus;
use zeroize::ZeroizeOnDrop;

/// Gives one byte for ever.
struct Constant(u8);

impl foreshore::rand_core::TryRng for Constant {
    type Error = std::convert::Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Self::Error> {
        Ok(u32::from_le_bytes([self.0; 4]))
    }

    fn try_next_u64(&mut self) -> Result<u64, Self::Error> {
        Ok(u64::from_le_bytes([self.0; 8]))
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Self::Error> {
        out.fill(self.0);
        Ok(())
    }
}

impl foreshore::rand_core::TryCryptoRng for Constant {}

fn pair(seed: u8) -> (StaticSecret, PublicKey) {
    let secret = StaticSecret::from_seed(&[seed; 32]);
    let public = PublicKey::from(&secret);
    (secret, public)
}

const _: () = {
    const fn secret<T: ZeroizeOnDrop + Send + Sync>() {}
    secret::<StaticSecret>();
    secret::<EphemeralSecret>();
    secret::<SharedSecret>();
    secret::<DecapsulationKey<Highctidh512>>();
};

#[test]
fn ephemeral_and_static_keys_agree() {
    let (bob, bob_public) = pair(1);
    let alice = EphemeralSecret::random_from_rng(&mut Constant(2));
    let alice_public = PublicKey::from(&alice);
    let shared = alice.diffie_hellman(&bob_public).unwrap().to_bytes();
    assert_eq!(shared, bob.diffie_hellman(&alice_public).unwrap().to_bytes());
    assert_ne!(shared, pair(3).0.diffie_hellman(&alice_public).unwrap().to_bytes());
}

#[test]
fn a_generator_supplies_the_seed() {
    let drawn = StaticSecret::random_from_rng(&mut Constant(9));
    assert_eq!(drawn.as_bytes(), StaticSecret::from_seed(&[9; 32]).as_bytes());
    assert_ne!(drawn.as_bytes(), StaticSecret::from_seed(&[8; 32]).as_bytes());
}

#[cfg(feature = "getrandom")]
#[test]
fn system_keys_differ() {
    assert_ne!(
        StaticSecret::random().unwrap().as_bytes(),
        StaticSecret::random().unwrap().as_bytes()
    );
}

#[test]
fn keys_survive_storage() {
    let (secret, public) = pair(1);
    let restored = StaticSecret::try_from(secret.to_bytes().as_slice()).unwrap();
    let parsed = PublicKey::try_from(public.to_bytes().as_slice()).unwrap();
    assert_eq!(HashSet::from([PublicKey::from(&restored), parsed, public, pair(2).1]).len(), 2);
}

#[test]
fn blinding_commutes() {
    let ((a, a_public), (b, b_public), (c, _)) = (pair(1), pair(2), pair(3));
    let one = a.diffie_hellman(&c.blind(&b_public).unwrap()).unwrap();
    let other = b.diffie_hellman(&c.blind(&a_public).unwrap()).unwrap();
    assert_eq!(one.as_bytes(), other.as_bytes());
    assert_ne!(one.as_bytes(), a.diffie_hellman(&b_public).unwrap().as_bytes());
}

#[test]
fn the_kem_agrees_and_refuses_bad_input() {
    let key = DecapsulationKey::<Highctidh512>::random_from_rng(&mut Constant(1));
    let encapsulate = |to: &[u8]| kem::encapsulate::<Highctidh512, _>(to, &mut Constant(2));
    let (ciphertext, sent) = encapsulate(key.public_key().as_bytes()).unwrap();
    assert_eq!(ciphertext, pair(2).1.as_bytes());
    assert_eq!(key.decapsulate(&ciphertext).unwrap().as_bytes(), sent.as_bytes());

    assert!(matches!(key.decapsulate(&[0; 64]), Err(Error::PublicKey(_))));
    assert!(matches!(encapsulate(&[0; 64]), Err(Error::PublicKey(_))));
    assert!(matches!(key.decapsulate(&ciphertext[1..]), Err(Error::Length { .. })));
    assert!(matches!(encapsulate(&[]), Err(Error::Length { .. })));
}

#[test]
fn random_bytes_of_any_length_are_refused() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for actual in 0..200 {
        let mut bytes = vec![0; actual];
        rng.fill_bytes(&mut bytes);
        match (actual, PublicKey::from_bytes(&bytes).unwrap_err()) {
            (64, error) => assert!(matches!(error, Error::PublicKey(_))),
            (_, error) => assert_eq!(error, Error::Length { expected: 64, actual }),
        }
        match (actual, StaticSecret::from_bytes(&bytes).unwrap_err()) {
            (74, error) => assert_eq!(error, Error::SecretKey),
            (_, error) => assert_eq!(error, Error::Length { expected: 74, actual }),
        }
    }
}

#[test]
fn a_refusal_gives_its_reason() {
    let reason = |bytes| PublicKey::from_bytes(bytes).unwrap_err().to_string();
    assert!(reason(&[0; 64]).contains("starting curve"));
    assert_ne!(reason(&[0; 64]), reason(&[0xff; 64]));
}

#[test]
fn a_wiped_key_is_refused() {
    let refusal = foreshore::csidh512::StaticSecret::from_bytes(&[0; 74]).unwrap_err();
    assert_eq!(refusal, Error::SecretKey);
    assert!(refusal.to_string().contains("all zeros"));
}

#[test]
fn debug_output_hides_secrets() {
    let (secret, public) = pair(1);
    assert_eq!(format!("{secret:?}"), "StaticSecret<highctidh512>(..)");
    assert_eq!(format!("{:?}", secret.diffie_hellman(&public).unwrap()), "SharedSecret(..)");
}

#[test]
fn threads_share_keys() {
    let (secret, public) = pair(1);
    let public = PublicKey::from_bytes(public.as_bytes()).unwrap();
    let derive = || secret.diffie_hellman(&public).unwrap().to_bytes();
    let expected = derive();
    thread::scope(|scope| {
        for thread in [scope.spawn(derive), scope.spawn(derive), scope.spawn(derive)] {
            assert_eq!(thread.join().unwrap(), expected);
        }
    });
}

#[test]
fn a_back_end_is_chosen_once() {
    // No other test in this file uses this set.
    use foreshore::highctidh511::Highctidh511;

    assert_eq!(Highctidh511::force_backend("abacus"), Err(Error::Backend));
    assert_eq!(Highctidh511::force_backend("re\0f"), Err(Error::Backend));
    assert_eq!(Highctidh511::force_backend("ref"), Ok(()));
    assert_eq!(Highctidh511::backend(), "ref");
    for backend in foreshore::backends() {
        assert_eq!(Highctidh511::force_backend(backend).is_ok(), backend == "ref");
    }
    assert_eq!(Some(Highctidh512::backend()), foreshore::backends().next());
}
