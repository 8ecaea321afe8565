"""Reading a key file whose kind, plain or hybrid, the caller does not know."""

from . import _keyfile
from ._bytes import BytesLike
from ._hybrid import HybridPrivateKey, HybridPublicKey
from ._keys import PrivateKey, PublicKey


def load_private_key(
    data: BytesLike | str, password: BytesLike | str | None = None
) -> PrivateKey | HybridPrivateKey:
    """Reads a private key file, PEM or DER. Raises InvalidKey, or its subclass InvalidPassword."""
    stored = _keyfile.read_private(data, password)
    return HybridPrivateKey._from_file(stored) if stored.hybrid else PrivateKey._from_file(stored)


def load_public_key(data: BytesLike | str) -> PublicKey | HybridPublicKey:
    """Reads and validates a public key file, PEM or DER. Raises InvalidKey."""
    stored = _keyfile.read_public(data)
    kind = HybridPublicKey if stored.hybrid else PublicKey
    return kind.from_public_bytes(stored.set, stored.contents)
