//! EncryptedPrivateKeyInfo under PBES2 (RFC 8018), within the limits of `docs/key-files.md`.
//!
//! The `pkcs5` crate will not do: it refuses salts over 32 bytes, and does not wipe its key.

use aes::{Aes128, Aes192, Aes256};
use cbc::cipher::block_padding::Pkcs7;
use cbc::cipher::{BlockCipherDecrypt, BlockModeDecrypt, KeyInit, KeyIvInit};
use pbkdf2::pbkdf2_hmac;
use pkcs8::der::asn1::{AnyRef, UintRef};
use pkcs8::der::{Tag, Tagged};

use super::der::{algorithm, damaged, members, octets, sequence};
use super::{Bytes, invalid};
use crate::Error;

const MAX_ROUNDS: u32 = 50_000_000;
/// Of N r p.
const MAX_SCRYPT_MIXING: u128 = 1 << 23;
/// Of r p max(64, bytes of salt).
const MAX_SCRYPT_HASHING: u128 = 1 << 24;

const PBES2: &str = "1.2.840.113549.1.5.13";
const PBKDF2: &str = "1.2.840.113549.1.5.12";
const SCRYPT: &str = "1.3.6.1.4.1.11591.4.11";
const HMAC_SHA1: &str = "1.2.840.113549.2.7";
const AES256_CBC: &str = "2.16.840.1.101.3.4.1.42";

/// What else OpenSSL and PyCryptodome write: a name, an OID's first arcs, and the next one if it
/// matters. The first match counts.
const UNSUPPORTED: &[(&str, &str, &[&str])] = &[
    ("PBE-SHA1-3DES", "1.2.840.113549.1.12.1.", &["3"]),
    ("a PKCS #12 scheme", "1.2.840.113549.1.12.1.", &[]),
    ("PBES1", "1.2.840.113549.1.5.", &["1", "3", "4", "6", "10", "11"]),
    ("Camellia", "1.2.392.200011.61.1.1.", &[]),
    ("Camellia", "0.3.4401.5.3.1.9.", &[]),
    ("ARIA", "1.2.410.200046.1.1.", &[]),
    ("SM4", "1.2.156.10197.1.104.", &[]),
    ("AES-ECB", "2.16.840.1.101.3.4.1.", &["1", "21", "41"]),
    ("AES-OFB", "2.16.840.1.101.3.4.1.", &["3", "23", "43"]),
    ("AES-CFB", "2.16.840.1.101.3.4.1.", &["4", "24", "44"]),
    ("AES-GCM", "2.16.840.1.101.3.4.1.", &["6", "26", "46"]),
    ("DES", "1.3.14.3.2.", &["7"]),
    ("RC2", "1.2.840.113549.3.", &["2"]),
    ("HMAC-SHA-512/t", "1.2.840.113549.2.", &["12", "13"]),
    ("HMAC-SHA3", "2.16.840.1.101.3.4.2.", &["13", "14", "15", "16"]),
];

fn unsupported(oid: &str) -> Error {
    let known = UNSUPPORTED.iter().find(|(_, prefix, arcs)| {
        oid.strip_prefix(prefix).is_some_and(|arc| arcs.is_empty() || arcs.contains(&arc))
    });
    invalid(format!(
        "the key is encrypted with {} (OID {oid}), which is not supported; re-encrypt it with \
         AES-256-CBC",
        known.map_or("an algorithm", |(name, ..)| name)
    ))
}

/// A positive INTEGER. One too large for a `u32` is over every limit, so it saturates.
fn cost(number: AnyRef<'_>) -> Result<u32, Error> {
    number.decode_as::<UintRef<'_>>().map_err(damaged)?;
    Some(number.decode_as().unwrap_or(u32::MAX)).filter(|&cost| cost > 0).ok_or_else(|| damaged(()))
}

type Pbkdf2 = fn(&[u8], &[u8], u32, &mut [u8]);

enum Kdf {
    Pbkdf2(Pbkdf2, u32),
    Scrypt(scrypt::Params),
}

impl Kdf {
    fn pbkdf2(rounds: u32, hmac: &str) -> Result<Self, Error> {
        if rounds > MAX_ROUNDS {
            return Err(invalid("it asks for more than the limit of 50,000,000 rounds"));
        }
        let function: Pbkdf2 = match hmac {
            HMAC_SHA1 => pbkdf2_hmac::<sha1::Sha1>,
            "1.2.840.113549.2.8" => pbkdf2_hmac::<sha2::Sha224>,
            "1.2.840.113549.2.9" => pbkdf2_hmac::<sha2::Sha256>,
            "1.2.840.113549.2.10" => pbkdf2_hmac::<sha2::Sha384>,
            "1.2.840.113549.2.11" => pbkdf2_hmac::<sha2::Sha512>,
            _ => return Err(unsupported(hmac)),
        };
        Ok(Self::Pbkdf2(function, rounds))
    }

    fn scrypt([n, r, p]: [u32; 3], salt: &[u8]) -> Result<Self, Error> {
        let blocks = u128::from(r) * u128::from(p);
        if blocks * u128::from(n) > MAX_SCRYPT_MIXING {
            return Err(invalid("it asks for too much of scrypt: N r p is over the limit of 2^23"));
        }
        if blocks * salt.len().max(64) as u128 > MAX_SCRYPT_HASHING {
            return Err(invalid(
                "it asks for too much of scrypt: r p max(64, bytes of salt) is over the limit of 2^24",
            ));
        }
        if n < 2 || !n.is_power_of_two() {
            return Err(damaged(()));
        }
        scrypt::Params::new(n.ilog2() as u8, r, p).map(Self::Scrypt).map_err(damaged)
    }

    /// The function and its salt, for a key of `size` bytes.
    fn read(identifier: AnyRef<'_>, size: u32) -> Result<(Self, &[u8]), Error> {
        let (oid, parameters) = algorithm(identifier)?;
        if oid != PBKDF2 && oid != SCRYPT {
            return Err(unsupported(&oid));
        }
        let mut fields = members(parameters)?;
        let hmac = match fields.last().copied() {
            Some(last) if oid == PBKDF2 && last.tag() == Tag::Sequence => {
                fields.pop();
                algorithm(last)?.0
            }
            _ => HMAC_SHA1.into(),
        };
        let (&salt, numbers) = fields.split_first().ok_or_else(|| damaged(()))?;
        let salt = octets(salt)?;
        let numbers = numbers.iter().copied().map(cost).collect::<Result<Vec<_>, _>>()?;
        let fits = |stated: &[u32]| stated.is_empty() || stated == [size];
        let kdf = match (oid.as_str(), &numbers[..]) {
            (PBKDF2, [rounds, stated @ ..]) if fits(stated) => Self::pbkdf2(*rounds, &hmac),
            (SCRYPT, [n, r, p, stated @ ..]) if fits(stated) => Self::scrypt([*n, *r, *p], salt),
            _ => Err(damaged(())),
        };
        Ok((kdf?, salt))
    }

    fn derive(&self, password: &[u8], salt: &[u8], size: u32) -> Result<Bytes, Error> {
        let mut key = Bytes::new(vec![0; size as usize]);
        match self {
            Self::Pbkdf2(function, rounds) => function(password, salt, *rounds, &mut key),
            Self::Scrypt(costs) => {
                scrypt::scrypt(password, salt, costs, &mut key).map_err(invalid)?
            }
        }
        Ok(key)
    }
}

/// From a key, an IV and a ciphertext.
type Decrypt = fn(&[u8], &[u8], &[u8]) -> Result<Bytes, Error>;

fn cbc<C: BlockCipherDecrypt + KeyInit>(
    key: &[u8],
    iv: &[u8],
    data: &[u8],
) -> Result<Bytes, Error> {
    let mut buffer = Bytes::new(data.to_vec());
    let cipher = cbc::Decryptor::<C>::new_from_slices(key, iv).map_err(damaged)?;
    let size = cipher.decrypt_padded::<Pkcs7>(&mut buffer).or(Err(Error::Password))?.len();
    buffer.truncate(size);
    Ok(buffer)
}

/// An encrypted key that is well formed, supported and within the limits.
pub struct Sealed<'a> {
    kdf: Kdf,
    salt: &'a [u8],
    decrypt: Decrypt,
    key_size: u32,
    iv: &'a [u8],
    ciphertext: &'a [u8],
}

impl<'a> Sealed<'a> {
    /// Does no work.
    pub fn read(der: &'a [u8]) -> Result<Self, Error> {
        let [scheme, ciphertext] = members(sequence(der)?)?.try_into().map_err(damaged)?;
        let (oid, parameters) = algorithm(scheme)?;
        if oid != PBES2 {
            return Err(unsupported(&oid));
        }
        let [kdf, cipher] = members(parameters)?.try_into().map_err(damaged)?;
        let (oid, iv) = algorithm(cipher)?;
        let (decrypt, key_size, block): (Decrypt, _, _) = match oid.as_str() {
            "2.16.840.1.101.3.4.1.2" => (cbc::<Aes128>, 16, 16),
            "2.16.840.1.101.3.4.1.22" => (cbc::<Aes192>, 24, 16),
            AES256_CBC => (cbc::<Aes256>, 32, 16),
            "1.2.840.113549.3.7" => (cbc::<des::TdesEde3>, 24, 8),
            _ => return Err(unsupported(&oid)),
        };
        let (iv, ciphertext) = (octets(iv)?, octets(ciphertext)?);
        if iv.len() != block || ciphertext.len() % block != 0 {
            return Err(damaged(()));
        }
        let (kdf, salt) = Kdf::read(kdf, key_size)?;
        Ok(Self { kdf, salt, decrypt, key_size, iv, ciphertext })
    }

    pub fn open(&self, password: &[u8]) -> Result<Bytes, Error> {
        let key = self.kdf.derive(password, self.salt, self.key_size)?;
        (self.decrypt)(&key, self.iv, self.ciphertext)
    }
}

#[cfg(feature = "getrandom")]
pub fn encrypt(der: &[u8], password: &[u8]) -> Result<Vec<u8>, Error> {
    use cbc::cipher::BlockModeEncrypt;
    use pkcs8::der::{Encode, asn1::ObjectIdentifier};

    /// N, r and p. OpenSSL allows scrypt 32 MiB; this takes 16.
    const COSTS: [u32; 3] = [1 << 14, 8, 5];

    if password.is_empty() {
        return Err(Error::Password);
    }
    let random = crate::seed::from_system()?;
    let (salt, iv) = random.split_at(16);
    let key = Kdf::scrypt(COSTS, salt)?.derive(password, salt, 32)?;
    let cipher = cbc::Encryptor::<Aes256>::new_from_slices(&key, iv).map_err(invalid)?;
    let ciphertext = cipher.encrypt_padded_vec::<Pkcs7>(der);

    let encode = || {
        let octets = |bytes| AnyRef::new(Tag::OctetString, bytes)?.to_der();
        let sequence = |parts: &[Vec<u8>]| AnyRef::new(Tag::Sequence, &parts.concat())?.to_der();
        let algorithm =
            |oid, parameters| sequence(&[ObjectIdentifier::new(oid)?.to_der()?, parameters]);
        let [n, r, p] = COSTS.map(|cost| cost.to_der());
        let kdf = algorithm(SCRYPT, sequence(&[octets(salt)?, n?, r?, p?])?)?;
        let scheme = algorithm(PBES2, sequence(&[kdf, algorithm(AES256_CBC, octets(iv)?)?])?)?;
        sequence(&[scheme, octets(&ciphertext)?])
    };
    encode().map_err(invalid)
}
