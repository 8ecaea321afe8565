import hashlib
import pickle

import pytest
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key, load_pem_public_key
from foreshore import HybridPrivateKey, HybridPublicKey, InvalidKey, InvalidPassword, PrivateKey
from support import CHEAP, seeded


def classical(number):
    return X25519PrivateKey.from_private_bytes(bytes([number]) * 32)


def hybrid(number):
    return HybridPrivateKey(seeded(number), classical(number))


def test_the_secret_is_as_documented(alice, bob):
    keys = sorted(
        classical(n).public_key().public_bytes_raw() + seeded(n).public_key().public_bytes_raw()
        for n in (1, 2)
    )
    shared = classical(1).exchange(classical(2).public_key()) + alice.exchange(bob.public_key())
    text = b"foreshore/hybrid-x25519/v1/highctidh512\0" + shared + b"".join(keys) + b"chat"
    expected = hashlib.shake_256(text).digest(32)
    assert hybrid(1).exchange(hybrid(2).public_key(), b"chat") == expected
    assert hybrid(2).exchange(hybrid(1).public_key(), "chat") == expected


def test_round_trips():
    key = HybridPrivateKey.generate(CHEAP)
    public = key.public_key()
    assert {
        HybridPrivateKey.from_private_bytes(CHEAP, key.private_bytes_raw()).public_key(),
        HybridPrivateKey.from_pem(key.to_pem()).public_key(),
        HybridPublicKey.from_public_bytes(CHEAP, public.public_bytes_raw()),
        HybridPublicKey.from_pem(public.to_pem()),
        pickle.loads(pickle.dumps(public)),
    } == {public}
    assert public != hybrid(1).public_key()
    assert repr(key) == f"<foreshore.HybridPrivateKey {CHEAP}>"


def test_a_password_covers_both_halves():
    pem = hybrid(1).to_pem("sesame")
    assert pem.count(b"BEGIN ENCRYPTED PRIVATE KEY") == pem.count(b"BEGIN") == 1
    assert HybridPrivateKey.from_pem(pem, "sesame").public_key() == hybrid(1).public_key()
    with pytest.raises(InvalidPassword):
        HybridPrivateKey.from_pem(pem)


def test_other_software_cannot_read_one_half():
    key = hybrid(1)
    with pytest.raises((UnsupportedAlgorithm, ValueError)):
        load_pem_private_key(key.to_pem(), None)
    with pytest.raises((UnsupportedAlgorithm, ValueError)):
        load_pem_public_key(key.public_key().to_pem())


def test_a_wiped_half_is_refused(alice):
    raw = hybrid(1).private_bytes_raw()
    for wiped in (bytes(32) + raw[32:], raw[:32] + bytes(74)):
        with pytest.raises(InvalidKey, match="all zeros"):
            HybridPrivateKey.from_private_bytes(CHEAP, wiped)
    with pytest.raises(InvalidKey, match="all zeros"):
        HybridPrivateKey(alice, classical(0))


def test_no_half_is_silently_dropped(alice):
    with pytest.raises(InvalidKey, match="a hybrid key where a plain one belongs"):
        PrivateKey.from_pem(hybrid(1).to_pem())
    with pytest.raises(InvalidKey, match="one X25519 key and one foreshore key"):
        HybridPrivateKey.from_pem(alice.to_pem())
    with pytest.raises(TypeError):
        hybrid(1).exchange(alice.public_key())
    with pytest.raises(TypeError):
        HybridPrivateKey(classical(1), alice)


def test_bad_halves():
    good = hybrid(2).public_key().public_bytes_raw()
    with pytest.raises(InvalidKey, match="small order"):
        hybrid(1).exchange(HybridPublicKey.from_public_bytes(CHEAP, bytes(32) + good[32:]))
    with pytest.raises(InvalidKey, match="starting curve"):
        HybridPublicKey.from_public_bytes(CHEAP, good[:32] + bytes(64))
    with pytest.raises(InvalidKey, match="96 bytes, not 64"):
        HybridPublicKey.from_public_bytes(CHEAP, good[32:])
