"""From a file's name to its key."""

from collections.abc import Callable
from typing import NamedTuple

from .. import InvalidPassword, _keyfile
from .._hybrid import HybridPublicKey
from .._keyfile import Password, Stored
from .._kinds import AnyPrivateKey, AnyPublicKey, Kind
from . import _passwords
from ._files import blame, read
from ._progress import with_progress
from ._streams import complain


class Opened(NamedTuple):
    key: AnyPrivateKey
    password: Password
    blocks: int


def kind_of(stored: Stored) -> Kind:
    return Kind(stored.set, stored.hybrid)


def _warn_of_others(path: str, data: bytes, stored: Stored) -> None:
    if (count := _keyfile.describe(data).keys) > 1 + stored.two_blocks:
        complain(f"warning: {path}: it holds {count} keys; the first counts")


def open_private(path: str, data: bytes, password_file: str | None) -> Opened:
    password: Password = None if password_file is None else _passwords.from_file(password_file)
    with blame(path):
        try:
            clear = _keyfile.read_private(data, None)
        except InvalidPassword:
            clear, password = None, password or _passwords.ask(f"Password for {path}: ")
        # Even beside a clear key, a password can open the other half of a hybrid.
        stored = with_progress("decrypting the key", lambda: _keyfile.read_private(data, password))
        if clear and clear.hybrid == stored.hybrid:
            password = None
        _warn_of_others(path, data, stored)
        key = kind_of(stored).private_class._from_file(stored)
        return Opened(key, password, 1 + stored.two_blocks)


def private(path: str, password_file: str | None) -> AnyPrivateKey:
    return open_private(path, read(path), password_file).key


def public_half(path: str, key: AnyPrivateKey) -> AnyPublicKey:
    check: Callable[[], AnyPublicKey] = key.public_key
    with blame(path):
        return with_progress("checking the key", check)


def unchecked_public(path: str, data: bytes) -> Stored:
    with blame(path):
        stored = _keyfile.read_public(data)
        _warn_of_others(path, data, stored)
        return stored


def checked(path: str, kind: Kind, raw: bytes) -> AnyPublicKey:
    with blame(path):
        key = with_progress(
            "validating the public key", lambda: kind.public_class.from_public_bytes(kind.set, raw)
        )
        if isinstance(key, HybridPublicKey):
            key._check_x25519()
        return key


def public(path: str, data: bytes) -> AnyPublicKey:
    stored = unchecked_public(path, data)
    return checked(path, kind_of(stored), stored.contents)


def pair(path: str, password_file: str | None, peer: str) -> tuple[AnyPrivateKey, AnyPublicKey]:
    """Your key, and a peer's of the same kind."""
    key = private(path, password_file)
    stored = unchecked_public(peer, read(peer))
    with blame(peer):
        Kind.of(key).require(kind_of(stored), path)
    return key, checked(peer, kind_of(stored), stored.contents)


def is_private(path: str, data: bytes) -> bool:
    with blame(path):
        return _keyfile.describe(data).private
