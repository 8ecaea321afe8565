//! SubjectPublicKeyInfo and PrivateKeyInfo, and the OIDs in them.

use pkcs8::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use pkcs8::der::{Encode, Tag, TagNumber, Tagged};
use pkcs8::{AlgorithmIdentifierRef, PrivateKeyInfoRef, SubjectPublicKeyInfoRef};

use super::der::{self, damaged};
use super::{Bytes, invalid};
use crate::Error;
use crate::sets::NAMES_BY_OID;

const X25519_OID: &str = "1.3.101.110";
const PUBLIC_KEY_TAG: Tag = Tag::ContextSpecific { constructed: false, number: TagNumber(1) };

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Plain,
    Hybrid,
}

impl Kind {
    /// A hybrid's OID has 2 where the plain one has 1, in its last arc but one.
    pub fn oid(self, plain: &str) -> String {
        match (self, plain.rsplit_once(".1.")) {
            (Self::Hybrid, Some((project, set))) => format!("{project}.2.{set}"),
            _ => plain.into(),
        }
    }

    fn name(self) -> &'static str {
        if self == Self::Plain { "plain" } else { "hybrid" }
    }
}

/// One structure, of any algorithm.
pub struct Info {
    oid: String,
    has_parameters: bool,
    pub contents: Bytes,
    /// The publicKey field of PKCS #8 version 2.
    public: Option<Vec<u8>>,
}

impl Info {
    fn new(algorithm: AnyRef<'_>, contents: &[u8], public: Option<&[u8]>) -> Result<Self, Error> {
        let (oid, parameters) = der::algorithm(algorithm)?;
        let (contents, public) = (contents.to_vec().into(), public.map(Vec::from));
        Ok(Self { oid, has_parameters: !parameters.is_null(), contents, public })
    }

    fn set_and_kind(&self) -> Option<(&'static str, Kind)> {
        [Kind::Plain, Kind::Hybrid].into_iter().find_map(|kind| {
            let (_, name) = NAMES_BY_OID.iter().find(|(oid, _)| kind.oid(oid) == self.oid)?;
            Some((*name, kind))
        })
    }

    pub fn is_x25519(&self) -> bool {
        self.oid == X25519_OID
    }

    pub fn is_plain(&self) -> bool {
        matches!(self.set_and_kind(), Some((_, Kind::Plain)))
    }

    pub fn expect(self, set: &str, kind: Kind) -> Result<Self, Error> {
        Err(invalid(match self.set_and_kind() {
            None => format!("the key's algorithm, {}, is not a foreshore set", self.oid),
            Some((name, _)) if name != set => format!("the key is for {name}, not {set}"),
            Some((_, found)) if found != kind => {
                format!("a {} key where a {} one belongs", found.name(), kind.name())
            }
            Some(_) if self.has_parameters => "the algorithm has parameters".into(),
            Some(_) => return Ok(self),
        }))
    }

    /// A private key's two halves, of these sizes.
    pub fn split(&self, secret: usize, public: usize) -> Result<(&[u8], &[u8]), Error> {
        let halves =
            self.contents.split_at_checked(secret).filter(|(_, rest)| rest.len() == public);
        halves.ok_or(Error::Length { expected: secret + public, actual: self.contents.len() })
    }

    pub fn check_public(&self, contents: &[u8]) -> Result<(), Error> {
        match &self.public {
            Some(field) if field != contents => Err(invalid("it states two different public keys")),
            _ => Ok(()),
        }
    }
}

/// A BIT STRING's value, whose first byte counts the unused bits.
fn whole_bytes(bits: AnyRef<'_>) -> Result<&[u8], Error> {
    bits.value().strip_prefix(&[0]).ok_or_else(|| invalid("the key has unused bits"))
}

pub fn decode_public(data: &[u8]) -> Result<Info, Error> {
    match der::members(der::sequence(data)?)?[..] {
        [algorithm, bits] if bits.tag() == Tag::BitString => {
            Info::new(algorithm, whole_bytes(bits)?, None)
        }
        _ => Err(damaged(())),
    }
}

pub fn decode_private(data: &[u8]) -> Result<Info, Error> {
    let [version, algorithm, contents, ref rest @ ..] = der::members(der::sequence(data)?)?[..]
    else {
        return Err(damaged(()));
    };
    if !rest.iter().all(|field| field.tag().is_context_specific()) {
        return Err(damaged(()));
    }
    let public = rest.iter().find(|field| field.tag() == PUBLIC_KEY_TAG);
    if version.decode_as().ok() != Some(u8::from(public.is_some())) {
        return Err(invalid("its PKCS #8 version does not fit its fields"));
    }
    Info::new(algorithm, der::octets(contents)?, public.copied().map(whole_bytes).transpose()?)
}

/// The plain key inside a SubjectPublicKeyInfo of the named set. It is not yet validated.
#[cfg(feature = "rustls")]
pub fn public_key_in(der: &[u8], set: &str) -> Result<Bytes, Error> {
    Ok(decode_public(der)?.expect(set, Kind::Plain)?.contents)
}

fn algorithm(oid: &str) -> Result<AlgorithmIdentifierRef<'static>, Error> {
    Ok(AlgorithmIdentifierRef { oid: oid.parse().map_err(invalid)?, parameters: None })
}

pub fn encode_public(oid: &str, contents: &[u8]) -> Result<Vec<u8>, Error> {
    let info = SubjectPublicKeyInfoRef {
        algorithm: algorithm(oid)?,
        subject_public_key: BitStringRef::from_bytes(contents).map_err(invalid)?,
    };
    info.to_der().map_err(invalid)
}

pub fn encode_private(oid: &str, contents: &[u8]) -> Result<Bytes, Error> {
    let contents = OctetStringRef::new(contents).map_err(invalid)?;
    PrivateKeyInfoRef::new(algorithm(oid)?, contents).to_der().map(Bytes::new).map_err(invalid)
}
