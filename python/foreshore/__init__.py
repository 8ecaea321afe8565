"""Post-quantum non-interactive key exchange from the CSIDH family.

>>> alice, bob = PrivateKey.generate(), PrivateKey.generate()
>>> alice.exchange(bob.public_key()) == bob.exchange(alice.public_key())
True
"""

from . import _native
from ._errors import InvalidKey, InvalidMessage, InvalidPassword, UnknownSet
from ._hybrid import HybridPrivateKey, HybridPublicKey
from ._keys import PrivateKey, PublicKey
from ._load import load_private_key, load_public_key
from ._messages import decrypt, decrypt_stream, encrypt, encrypt_stream
from ._sets import DEFAULT_SET, ParameterSet, backend, backends, get_set, sets

__version__ = _native.VERSION

__all__ = [
    "DEFAULT_SET",
    "HybridPrivateKey",
    "HybridPublicKey",
    "InvalidKey",
    "InvalidMessage",
    "InvalidPassword",
    "ParameterSet",
    "PrivateKey",
    "PublicKey",
    "UnknownSet",
    "backend",
    "backends",
    "decrypt",
    "decrypt_stream",
    "encrypt",
    "encrypt_stream",
    "get_set",
    "load_private_key",
    "load_public_key",
    "sets",
]
