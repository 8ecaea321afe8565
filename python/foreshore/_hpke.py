"""HPKE (RFC 9180) in its Auth mode, export only, over any Diffie-Hellman group.

The KEM is DHKEM(group, HKDF-SHA256), and the KDF is HKDF-SHA256.
"""

import struct

from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.hmac import HMAC
from cryptography.hazmat.primitives.kdf.hkdf import HKDFExpand

_MODE_AUTH = b"\x02"
_KDF_HKDF_SHA256 = 0x0001
_AEAD_EXPORT_ONLY = 0xFFFF
_HASH_BYTES = 32


def _extract(suite: bytes, salt: bytes, label: bytes, ikm: bytes) -> bytes:
    # HKDF-Extract is this one HMAC.
    mac = HMAC(salt or bytes(_HASH_BYTES), SHA256())
    mac.update(b"HPKE-v1" + suite + label + ikm)
    return mac.finalize()


def _expand(suite: bytes, prk: bytes, label: bytes, info: bytes, length: int) -> bytes:
    labelled = struct.pack(">H", length) + b"HPKE-v1" + suite + label + info
    return HKDFExpand(SHA256(), length, labelled).derive(prk)


class Context:
    """What SetupAuthS and SetupAuthR both arrive at (sections 4.1 and 5.1).

    dh is the recipient's exchange with the ephemeral key enc, then that with the sender.
    """

    def __init__(
        self, kem_id: int, dh: bytes, enc: bytes, recipient: bytes, sender: bytes, info: bytes
    ) -> None:
        kem = b"KEM" + struct.pack(">H", kem_id)
        prk = _extract(kem, b"", b"eae_prk", dh)
        shared = _expand(kem, prk, b"shared_secret", enc + recipient + sender, _HASH_BYTES)

        suite = b"HPKE" + struct.pack(">HHH", kem_id, _KDF_HKDF_SHA256, _AEAD_EXPORT_ONLY)
        psk_id_hash = _extract(suite, b"", b"psk_id_hash", b"")
        schedule = _MODE_AUTH + psk_id_hash + _extract(suite, b"", b"info_hash", info)
        secret = _extract(suite, shared, b"secret", b"")
        self._suite = suite
        self._exporter_secret = _expand(suite, secret, b"exp", schedule, _HASH_BYTES)

    def export(self, context: bytes, length: int) -> bytes:
        return _expand(self._suite, self._exporter_secret, b"sec", context, length)
