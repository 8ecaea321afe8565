"""EncryptedPrivateKeyInfo (RFC 8018), within the limits of docs/key-files.md.

PyCryptodome's own PKCS #8 code derives keys in Python, a hundred times slower than hashlib, and
gives one error for every cause. Its ciphers are slow to import, so this module is loaded on demand.
"""

import hashlib
import os
from collections.abc import Callable
from typing import Any, NamedTuple

from Cryptodome.Cipher import AES, ARC2, DES, DES3
from Cryptodome.Protocol import KDF
from Cryptodome.Util.asn1 import DerOctetString, DerSequence
from Cryptodome.Util.Padding import pad, unpad

from . import _der
from ._errors import InvalidKey

_MAX_ROUNDS = 50_000_000
_MAX_SCRYPT_MIXING = 1 << 23  # N r p
_MAX_SCRYPT_HASHING = 1 << 24  # r p max(64, bytes of salt)

# N, r and p. OpenSSL allows scrypt 32 MiB; this takes 16.
_OUR_COSTS = (1 << 14, 8, 5)

_PKCS5, _HMAC, _NIST = "1.2.840.113549.1.5.", "1.2.840.113549.2.", "2.16.840.1.101.3.4."
_PBES2, _PBKDF2, _SCRYPT = _PKCS5 + "13", _PKCS5 + "12", "1.3.6.1.4.1.11591.4.11"
_AES256_CBC = _NIST + "1.42"

_HASHES = {
    _HMAC + "7": "sha1",
    _HMAC + "8": "sha224",
    _HMAC + "9": "sha256",
    _HMAC + "10": "sha384",
    _HMAC + "11": "sha512",
    _HMAC + "12": "sha512_224",
    _HMAC + "13": "sha512_256",
    _NIST + "2.13": "sha3_224",
    _NIST + "2.14": "sha3_256",
    _NIST + "2.15": "sha3_384",
    _NIST + "2.16": "sha3_512",
}
# With the size of the key.
_CBC: dict[str, tuple[Any, int]] = {
    _NIST + "1.2": (AES, 16),
    _NIST + "1.22": (AES, 24),
    _AES256_CBC: (AES, 32),
    "1.2.840.113549.3.7": (DES3, 24),
}
_GCM = {_NIST + "1.6": 16, _NIST + "1.26": 24, _NIST + "1.46": 32}
_PBES1: dict[str, tuple[Any, Any, dict[str, int]]] = {
    _PKCS5 + "3": (hashlib.md5, DES, {}),
    _PKCS5 + "6": (hashlib.md5, ARC2, {"effective_keylen": 64}),
    _PKCS5 + "10": (hashlib.sha1, DES, {}),
    _PKCS5 + "11": (hashlib.sha1, ARC2, {"effective_keylen": 64}),
}
# What else OpenSSL writes, by OID or by its first arcs. The first match counts.
_UNSUPPORTED = {
    "PBE-SHA1-3DES": ["1.2.840.113549.1.12.1.3"],
    "a PKCS #12 scheme": ["1.2.840.113549.1.12.1"],
    "Camellia": ["1.2.392.200011.61.1.1", "0.3.4401.5.3.1.9"],
    "ARIA": ["1.2.410.200046.1.1"],
    "SM4": ["1.2.156.10197.1.104"],
    "AES-ECB": [_NIST + "1.1", _NIST + "1.21", _NIST + "1.41"],
    "AES-OFB": [_NIST + "1.3", _NIST + "1.23", _NIST + "1.43"],
    "AES-CFB": [_NIST + "1.4", _NIST + "1.24", _NIST + "1.44"],
    "DES": ["1.3.14.3.2.7"],
    "RC2": ["1.2.840.113549.3.2"],
}


class Scheme(NamedTuple):
    """A password to a key, and that key to the clear text or to a ValueError."""

    derive: Callable[[bytes], bytes]
    decrypt: Callable[[bytes], bytes]


def encrypt(der: bytes, password: bytes) -> bytes:
    salt, iv = os.urandom(16), os.urandom(16)
    parameters = DerSequence([DerOctetString(salt), *_OUR_COSTS])
    key = _scrypt(parameters.encode(), 32)(password)
    kdf = _der.encode_algorithm(_SCRYPT, parameters)
    cipher = _der.encode_algorithm(_AES256_CBC, DerOctetString(iv))
    ciphertext = AES.new(key, AES.MODE_CBC, iv).encrypt(pad(der, AES.block_size))
    scheme = _der.encode_algorithm(_PBES2, DerSequence([kdf, cipher]))
    return DerSequence([scheme, DerOctetString(ciphertext)]).encode()


def scheme_of(der: bytes) -> Scheme:
    """Refuses what is damaged, unsupported or too costly, and does no work."""
    with _der.reading("EncryptedPrivateKeyInfo"):
        identifier, data = _der.members(der)
        oid, parameters = _der.algorithm(identifier)
        if oid == _PBES2:
            return _pbes2(parameters, _der.octets(data))
        if oid in _PBES1:
            return _pbes1(oid, parameters, _der.octets(data))
        raise _unsupported("scheme", oid)


def _unsupported(part: str, oid: str) -> InvalidKey:
    names = (
        name
        for name, prefixes in _UNSUPPORTED.items()
        if any(f"{oid}.".startswith(f"{prefix}.") for prefix in prefixes)
    )
    return InvalidKey(
        f"the key is encrypted with {next(names, f'a {part}')} (OID {oid}), which is not "
        "supported; re-encrypt it with `openssl pkey -aes256`"
    )


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError


def _check_rounds(rounds: int) -> None:
    _require(rounds > 0)
    if rounds > _MAX_ROUNDS:
        raise InvalidKey(f"the file asks for more than the limit of {_MAX_ROUNDS:,} rounds")


def _pbes1(oid: str, parameters: bytes, ciphertext: bytes) -> Scheme:
    hash, cipher, options = _PBES1[oid]
    salt, rounds = _der.members(parameters)
    salt = _der.octets(salt)
    _check_rounds(rounds)

    def derive(password: bytes) -> bytes:
        digest = password + salt
        for _ in range(rounds):
            digest = hash(digest).digest()
        return bytes(digest)

    def decrypt(key: bytes) -> bytes:
        padded = cipher.new(key[:8], cipher.MODE_CBC, key[8:16], **options).decrypt(ciphertext)
        return unpad(padded, cipher.block_size)

    return Scheme(derive, decrypt)


def _pbes2(parameters: bytes, ciphertext: bytes) -> Scheme:
    (kdf, costs), (cipher, iv) = map(_der.algorithm, _der.members(parameters))
    if cipher in _CBC:
        module, size = _CBC[cipher]
        decrypt = _cbc(module, _der.octets(iv), ciphertext)
    elif cipher in _GCM:
        size = _GCM[cipher]
        decrypt = _gcm(iv, ciphertext)
    else:
        raise _unsupported("cipher", cipher)
    if kdf not in (_PBKDF2, _SCRYPT):
        raise _unsupported("key derivation", kdf)
    return Scheme((_pbkdf2 if kdf == _PBKDF2 else _scrypt)(costs, size), decrypt)


def _cbc(cipher: Any, iv: bytes, ciphertext: bytes) -> Callable[[bytes], bytes]:
    block = cipher.block_size
    _require(len(iv) == block and len(ciphertext) % block == 0)
    return lambda key: unpad(cipher.new(key, cipher.MODE_CBC, iv).decrypt(ciphertext), block)


def _gcm(parameters: bytes, ciphertext: bytes) -> Callable[[bytes], bytes]:
    # RFC 5084 has the nonce and the tag's size, 12 by default. PyCryptodome writes a bare nonce.
    fields = _der.members(parameters) if _der.is_sequence(parameters) else None
    nonce = _der.octets(fields[0] if fields else parameters)
    size = int([*fields, 12][1]) if fields else 16
    _require(12 <= size <= 16)
    body, tag = ciphertext[:-size], ciphertext[-size:]
    return lambda key: AES.new(key, AES.MODE_GCM, nonce, mac_len=size).decrypt_and_verify(body, tag)


def _pbkdf2(parameters: bytes, size: int) -> Callable[[bytes], bytes]:
    salt, rounds, *rest = _der.members(parameters)
    salt = _der.octets(salt)
    _check_rounds(rounds)
    if rest and isinstance(rest[0], int):
        _require(rest.pop(0) == size)
    hmac = _der.algorithm(rest[0])[0] if rest else _HMAC + "7"
    if hmac not in _HASHES:
        raise _unsupported("hash", hmac)
    return lambda password: hashlib.pbkdf2_hmac(_HASHES[hmac], password, salt, rounds, size)


def _scrypt(parameters: bytes, size: int) -> Callable[[bytes], bytes]:
    salt, n, r, p, *stated_size = _der.members(parameters)
    salt = _der.octets(salt)
    _require(n > 1 and r > 0 and p > 0 and stated_size in ([], [size]))
    if n * r * p > _MAX_SCRYPT_MIXING:
        raise InvalidKey("the file asks for too much of scrypt: N r p is over the limit of 2^23")
    if r * p * max(64, len(salt)) > _MAX_SCRYPT_HASHING:
        raise InvalidKey(
            "the file asks for too much of scrypt: "
            "r p max(64, bytes of salt) is over the limit of 2^24"
        )
    _require(n.bit_count() == 1)
    if n >> (16 * r):
        # RFC 7914 and hashlib forbid this N, but PyCryptodome writes it and 0.1.0 read it.
        scrypt: Callable[..., Any] = KDF.scrypt
        return lambda password: bytes(scrypt(password, salt, size, n, r, p))
    return lambda password: hashlib.scrypt(
        password, salt=salt, n=n, r=r, p=p, maxmem=2**31 - 1, dklen=size
    )
