//! The `der` crate's reader, for structures that `pkcs8` reads more narrowly than our rule.

use pkcs8::AlgorithmIdentifierRef;
use pkcs8::der::asn1::{AnyRef, OctetStringRef};
use pkcs8::der::{self, Decode, Tag, Tagged};

use super::invalid;
use crate::Error;

pub fn damaged<E>(_: E) -> Error {
    invalid("its DER is cut short or damaged")
}

/// The SEQUENCE that is all of `data`.
pub fn sequence(data: &[u8]) -> Result<AnyRef<'_>, Error> {
    AnyRef::from_der(data).ok().filter(|any| any.tag() == Tag::Sequence).ok_or_else(|| damaged(()))
}

pub fn members(sequence: AnyRef<'_>) -> Result<Vec<AnyRef<'_>>, Error> {
    sequence.decode_as().map_err(damaged::<der::Error>)
}

pub fn octets(any: AnyRef<'_>) -> Result<&[u8], Error> {
    any.decode_as().map(OctetStringRef::as_bytes).map_err(damaged)
}

/// An AlgorithmIdentifier's OID, and its parameters or NULL.
pub fn algorithm(any: AnyRef<'_>) -> Result<(String, AnyRef<'_>), Error> {
    let algorithm: AlgorithmIdentifierRef<'_> = any.decode_as().map_err(damaged)?;
    Ok((algorithm.oid.to_string(), algorithm.parameters.unwrap_or(AnyRef::NULL)))
}
