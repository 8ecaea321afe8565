"""PyCryptodome's DER reader, as functions that raise one of MALFORMED on another shape."""

import contextlib
from collections.abc import Iterator
from typing import Any

from Cryptodome.Util.asn1 import DerObject, DerObjectId, DerOctetString, DerSequence

from ._errors import InvalidKey

MALFORMED = (ValueError, TypeError, IndexError, OverflowError)

_MAX_MEMBERS = 16


@contextlib.contextmanager
def reading(structure: str) -> Iterator[None]:
    try:
        yield
    except InvalidKey:
        raise
    except MALFORMED:
        raise InvalidKey(f"the file is damaged: it holds no {structure}") from None


def _contents(sequence: bytes) -> bytes:
    return bytes(DerObject(0x10, constructed=True).decode(sequence).payload)


def is_sequence(data: bytes) -> bool:
    """Whether data is one SEQUENCE and nothing more, whatever it holds."""
    try:
        _contents(data)
    except MALFORMED:
        return False
    return True


def members(der: bytes) -> list[Any]:
    """A SEQUENCE's integers as int, and its other members as DER."""
    # Not DerSequence.decode, whose time is quadratic in an integer's size: seconds for 64 KiB.
    rest, found = _contents(der), list[Any]()
    while rest and len(found) < _MAX_MEMBERS:
        start = 2 + (rest[1] & 0x7F if rest[1] & 0x80 else 0)
        end = start + int.from_bytes(rest[2:start] or rest[1:2], "big")
        member, rest = rest[:end], rest[end:]
        payload = DerObject().decode(member).payload
        found.append(int.from_bytes(payload, "big", signed=True) if member[0] == 2 else member)
    if rest:
        raise ValueError
    return found


def octets(der: bytes) -> bytes:
    return bytes(DerOctetString().decode(der).payload)


def algorithm(der: bytes) -> tuple[str, Any]:
    """An AlgorithmIdentifier's OID, and its parameters or None."""
    oid, *parameters = members(der)
    if len(parameters) > 1 or len(oid) > 64:
        raise ValueError
    return DerObjectId().decode(oid).value, parameters[0] if parameters else None


def encode_algorithm(oid: str, *parameters: DerObject) -> DerSequence:
    return DerSequence([DerObjectId(oid), *parameters])
