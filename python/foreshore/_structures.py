"""SubjectPublicKeyInfo and PrivateKeyInfo, and the OIDs in them: see docs/key-files.md."""

import hashlib
from typing import NamedTuple

from Cryptodome.Util.asn1 import DerBitString, DerNull, DerOctetString, DerSequence

from . import _der
from ._errors import InvalidKey
from ._sets import ParameterSet, sets

X25519_OID = "1.3.101.110"

_PUBLIC_KEY_TAG = 0x81


def _arc(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "big") >> 1


_OID_PREFIX = f"1.3.9999.{_arc('foreshore')}."


def oid(set: ParameterSet, *, hybrid: bool) -> str:
    return f"{_OID_PREFIX}{2 if hybrid else 1}.{_arc(set.name)}"


_KINDS = {oid(set, hybrid=hybrid): (set, hybrid) for set in sets() for hybrid in (False, True)}


class Info(NamedTuple):
    """One structure, of any algorithm. public is the publicKey field of PKCS #8 version 2."""

    oid: str
    contents: bytes
    public: bytes | None = None

    def is_plain(self) -> bool:
        return self.oid.startswith(f"{_OID_PREFIX}1.")

    def kind(self) -> tuple[ParameterSet, bool]:
        """The set, and whether the key is a hybrid."""
        if self.oid in _KINDS:
            return _KINDS[self.oid]
        if self.oid.startswith(_OID_PREFIX):
            raise InvalidKey(f"a key of a set that this build lacks (OID {self.oid})")
        raise InvalidKey(f"not a foreshore key (OID {self.oid})")


def encode_public(oid: str, contents: bytes) -> bytes:
    return DerSequence([_der.encode_algorithm(oid), DerBitString(contents)]).encode()


def encode_private(oid: str, contents: bytes) -> bytes:
    return DerSequence([0, _der.encode_algorithm(oid), DerOctetString(contents)]).encode()


def _check_parameters(oid: str, parameters: object) -> None:
    if oid in _KINDS and parameters not in (None, DerNull().encode()):
        raise InvalidKey("the file is damaged: its algorithm has parameters")


def decode_public(der: bytes) -> Info:
    with _der.reading("SubjectPublicKeyInfo"):
        identifier, bits = _der.members(der)
        oid, parameters = _der.algorithm(identifier)
        _check_parameters(oid, parameters)
        return Info(oid, DerBitString().decode(bits).value)


def decode_private(der: bytes, *, was_encrypted: bool = False) -> Info:
    with _der.reading("PrivateKeyInfo"):
        version, identifier, contents, *rest = _der.members(der)
        oid, parameters = _der.algorithm(identifier)
        # The other fields, attributes among them, are ignored. All have context-specific tags.
        if any(field[0] >> 6 != 2 for field in rest):
            raise ValueError
        keys = (field for field in rest if field[0] == _PUBLIC_KEY_TAG)
        public = next((DerBitString(implicit=1).decode(key).value for key in keys), None)
        # 0.1.0 made neither check inside an encrypted key, so such a file has to keep opening.
        if oid in _KINDS and not (was_encrypted and version in (0, 1)):
            _check_parameters(oid, parameters)
            if version != (public is not None):
                raise InvalidKey("the file is damaged: its PKCS #8 version does not fit its fields")
        return Info(oid, _der.octets(contents), public)


def _shape(der: bytes) -> list[int]:
    """The tags of a SEQUENCE's first two members, or nothing."""
    try:
        return [2 if isinstance(member, int) else member[0] for member in _der.members(der)[:2]]
    except _der.MALFORMED:
        return []


def is_public(der: bytes) -> bool:
    return _shape(der) == [0x30, 0x03]


def is_encrypted(der: bytes) -> bool:
    return _shape(der) == [0x30, 0x04]
