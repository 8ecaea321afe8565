"""Authenticated encryption from one key to another: the format of docs/encrypted-files.md."""

import hmac
import io
import re
from typing import cast

from . import _hpke, _stream
from ._bytes import BytesLike, as_bytes
from ._errors import InvalidKey, InvalidMessage
from ._hybrid import HybridPrivateKey, HybridPublicKey
from ._keys import PublicKey
from ._kinds import AnyPrivateKey, AnyPublicKey, Kind
from ._stream import Sink, Source

_MAGIC = b"foreshore/encrypted/v"
_VERSION = b"1"
_LINE = re.compile(_MAGIC + rb"([0-9]+) ?([!-~]*)(.*)\n", re.DOTALL)
_MAX_LINE_BYTES = 128
_CHECK_BYTES = 32
# Not registered with IANA. The set is bound by the first line, which is HPKE's info.
_PLAIN_KEM_ID = 0xFF01
_HYBRID_KEM_ID = 0xFF02


def _group_name(kind: Kind) -> bytes:
    return f"{'x25519_' if kind.hybrid else ''}{kind.set}".encode()


def _first_line(kind: Kind) -> bytes:
    return b"%b%b %b\n" % (_MAGIC, _VERSION, _group_name(kind))


def _common_kind(key: AnyPrivateKey, peer: AnyPublicKey) -> Kind:
    if not (isinstance(key, AnyPrivateKey) and isinstance(peer, AnyPublicKey)):
        raise TypeError("expected your private key, then the other side's public key")
    kind = Kind.of(key)
    kind.require(Kind.of(peer), "the private key")
    return kind


def _dh(key: AnyPrivateKey, peer: AnyPublicKey) -> bytes:
    if isinstance(key, HybridPrivateKey):
        return key._unbound(cast(HybridPublicKey, peer))
    return key.exchange(cast(PublicKey, peer))


def _secrets(
    dh: bytes, enc: bytes, recipient: AnyPublicKey, sender: AnyPublicKey
) -> tuple[bytes, bytes]:
    """The header's check value, and the payload's key."""
    kind = Kind.of(recipient)
    kem_id = _HYBRID_KEM_ID if kind.hybrid else _PLAIN_KEM_ID
    keys = enc, recipient.public_bytes_raw(), sender.public_bytes_raw()
    context = _hpke.Context(kem_id, dh, *keys, _first_line(kind))
    return context.export(b"check", _CHECK_BYTES), context.export(b"payload", _stream.KEY_BYTES)


def _read_first_line(source: Source, kind: Kind) -> None:
    line = b""
    while not line.endswith(b"\n") and len(line) < _MAX_LINE_BYTES:
        if not (byte := _stream.read_fully(source, 1)):
            break
        line += byte
    if line == _first_line(kind):
        return
    if not (match := _LINE.fullmatch(line)):
        raise InvalidMessage("not a file that foreshore encrypted" if line else "it is empty")
    version, group, rest = match.groups()
    if version != _VERSION:
        raise InvalidMessage(f"format version {version.decode()}, which this release lacks")
    if rest == b"\r":
        raise InvalidMessage("its line ends were changed to CRLF; send it as a binary file")
    if rest or group == _group_name(kind):
        raise InvalidMessage("its first line is damaged")
    raise InvalidMessage(f"encrypted for a key of {group.decode()}, but this one is {kind}")


def encrypt_stream(
    key: AnyPrivateKey, recipient: AnyPublicKey, source: Source, destination: Sink
) -> None:
    """encrypt() from one binary file to another, in constant memory."""
    kind = _common_kind(key, recipient)
    ephemeral = kind.private_class.generate(kind.set)
    enc = ephemeral.public_key().public_bytes_raw()
    dh = _dh(ephemeral, recipient) + _dh(key, recipient)
    check, payload_key = _secrets(dh, enc, recipient, key.public_key())
    _stream.write_fully(destination, _first_line(kind) + enc + check)
    _stream.seal(payload_key, source, destination)


def decrypt_stream(
    key: AnyPrivateKey, sender: AnyPublicKey, source: Source, destination: Sink
) -> None:
    """decrypt() from one binary file to another, in constant memory.

    Only authentic chunks are written, but the whole is known only on return. After an exception,
    discard what was written.
    """
    kind = _common_kind(key, sender)
    _read_first_line(source, kind)
    size = len(sender.public_bytes_raw())
    enc, check = (_stream.read_fully(source, count) for count in (size, _CHECK_BYTES))
    if len(enc) + len(check) < size + _CHECK_BYTES:
        raise InvalidMessage("cut short, in its header")
    static = _dh(key, sender)
    try:
        dh = _dh(key, kind.public_class.from_public_bytes(kind.set, enc)) + static
    except InvalidKey:
        raise InvalidMessage("its header is damaged") from None
    expected, payload_key = _secrets(dh, enc, key.public_key(), sender)
    if not hmac.compare_digest(check, expected):
        raise InvalidMessage("not for this key, or not from this sender, or its header is damaged")
    _stream.unseal(payload_key, source, destination)


def encrypt(key: AnyPrivateKey, recipient: AnyPublicKey, data: BytesLike) -> bytes:
    """A message that only recipient can open, and that shows recipient that key's owner sent it."""
    result = io.BytesIO()
    encrypt_stream(key, recipient, io.BytesIO(as_bytes(data)), result)
    return result.getvalue()


def decrypt(key: AnyPrivateKey, sender: AnyPublicKey, data: BytesLike) -> bytes:
    """What sender encrypted for key. Raises InvalidMessage for anything else."""
    result = io.BytesIO()
    decrypt_stream(key, sender, io.BytesIO(as_bytes(data)), result)
    return result.getvalue()
