"""The STREAM construction over ChaCha20-Poly1305, with the chunks and nonces of age."""

import errno
import io
import itertools
import os
from collections.abc import Iterator
from typing import Protocol

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from ._errors import InvalidMessage

KEY_BYTES = 32
_CHUNK_BYTES = 64 * 1024
_TAG_BYTES = 16


class Source(Protocol):
    def read(self, size: int, /) -> bytes | None: ...


class Sink(Protocol):
    def write(self, data: bytes, /) -> int | None: ...


def _would_block() -> OSError:
    return BlockingIOError(errno.EAGAIN, os.strerror(errno.EAGAIN))


def read_fully(source: Source, size: int) -> bytes:
    """Fewer bytes only at the end: a pipe or a socket may give less than it is asked for."""
    parts = []
    while size:
        part = source.read(size)
        if part is None:
            raise _would_block()
        if not part:
            break
        parts.append(part)
        size -= len(part)
    return b"".join(parts)


def write_fully(sink: Sink, data: bytes) -> None:
    while data:
        written = sink.write(data)
        if written is None:
            # From a raw file that means "nothing yet"; a plain object just keeps no count.
            if isinstance(sink, io.RawIOBase):
                raise _would_block()
            return
        data = data[written:]


def _chunks(source: Source, size: int) -> Iterator[tuple[bytes, bytes]]:
    """Each chunk, after its nonce: its number, and whether it is the last."""
    chunk = read_fully(source, size)
    for number in itertools.count():
        following = read_fully(source, size) if len(chunk) == size else b""
        yield number.to_bytes(11, "big") + (b"\0" if following else b"\1"), chunk
        if not following:
            return
        chunk = following


def seal(key: bytes, source: Source, sink: Sink) -> None:
    aead = ChaCha20Poly1305(key)
    for nonce, chunk in _chunks(source, _CHUNK_BYTES):
        write_fully(sink, aead.encrypt(nonce, chunk, None))


def unseal(key: bytes, source: Source, sink: Sink) -> None:
    aead = ChaCha20Poly1305(key)
    for number, (nonce, chunk) in enumerate(_chunks(source, _CHUNK_BYTES + _TAG_BYTES), 1):
        try:
            plain = aead.decrypt(nonce, chunk, None)
            if number > 1 and not plain:
                raise InvalidTag
        except InvalidTag:
            raise InvalidMessage(f"changed, cut short or extended, at chunk {number}") from None
        write_fully(sink, plain)
