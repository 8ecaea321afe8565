"""openssl pkeyutl: key exchange, and the KEM."""

import pytest
from support import (
    CHEAP,
    CHOSEN,
    DEFAULT,
    alice,
    keys,
    private_pem,
    public_pem,
    shared_secret,
    vectors,
)

DERIVE = "pkeyutl -derive -inkey own -peerkey peer"


def prepare(openssl, name, own="alice", peer="bob"):
    """Writes the keys of a known exchange, and gives its secret."""
    exchange = vectors(name)["exchanges"][0]
    openssl.write("own", private_pem(name, *keys(exchange[own])))
    openssl.write("peer", public_pem(name, keys(exchange[peer])[1]))
    return shared_secret(name, exchange)


@pytest.mark.parametrize("name", CHOSEN)
def test_known_answer(system, name):
    expected = prepare(system, name)
    assert system(DERIVE) == expected


@pytest.mark.parametrize("name", [DEFAULT, CHEAP])
@pytest.mark.parametrize("parties", [("alice", "bob"), ("bob", "alice")], ids="-".join)
def test_one_validation_and_one_action(openssl, name, parties):
    expected = prepare(openssl, name, *parties)
    assert openssl(DERIVE) == expected
    assert openssl.calls() == ["peer_new", "peer_derive"]


@pytest.mark.parametrize("name", [DEFAULT, f"x25519_{DEFAULT}"])
def test_new_keys_agree(release, name):
    for party in "ab":
        release(f"genpkey -algorithm {name} -aes256 -pass pass:open -out {party}.pem")
        release(f"pkey -in {party}.pem -passin pass:open -pubout -out {party}.pub")
    secret = release("pkeyutl -derive -passin pass:open -inkey a.pem -peerkey b.pub")
    assert len(secret) == 32
    assert secret == release("pkeyutl -derive -passin pass:open -inkey b.pem -peerkey a.pub")


def test_invalid_peers(openssl):
    prepare(openssl, DEFAULT)
    for key in vectors(DEFAULT)["invalid_public_keys"]:
        openssl.write("peer", public_pem(DEFAULT, bytes.fromhex(key["public_key"])))
        assert "invalid public key" in openssl.refuses(DERIVE), key["why"]
        assert openssl.calls() == ["peer_new"]


def test_peers_of_another_type(openssl):
    prepare(openssl, "highctidh511")
    x25519 = openssl("pkey -pubout", openssl("genpkey -algorithm x25519"))
    # Both sets have the same prime, so the bytes alone would pass.
    for peer in [public_pem(CHEAP, alice(CHEAP)[1]), x25519]:
        openssl.write("peer", peer)
        assert "peer" in openssl.refuses(DERIVE)
        assert "peer_derive" not in openssl.calls()


def test_kem(openssl):
    if openssl.version < (3, 5):
        pytest.skip("pkeyutl has no -encap yet; test_evp.py covers the KEM")
    prepare(openssl, DEFAULT, "alice", "alice")
    openssl("pkeyutl -encap -pubin -inkey peer -out ct -secret sent")
    assert openssl.calls() == ["peer_new", "peer_encapsulate"]
    openssl("pkeyutl -decap -inkey own -in ct -secret received")
    assert openssl.calls() == ["check_keypair", "kem_decapsulate"]
    assert openssl.read("sent") == openssl.read("received") and len(openssl.read("sent")) == 32
    openssl.write("ct", bytes(264))
    assert "invalid ciphertext" in openssl.refuses("pkeyutl -decap -inkey own -in ct -secret no")
