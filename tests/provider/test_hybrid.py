"""Hybrid keys: one structure, both halves or nothing."""

import hashlib
import subprocess

import pytest
from support import (
    CHEAP,
    HYBRID,
    SAMPLES,
    X25519_SHARED,
    alice,
    hybrid_keys,
    private_pem,
    public_pem,
    shared_secret,
    vectors,
)

DERIVE = "pkeyutl -derive -inkey own -peerkey peer"
SK, PK = hybrid_keys(CHEAP, "alice")


# crads1792 has no TLS group.
@pytest.mark.parametrize(
    ("name", "own", "peer"),
    [(CHEAP, "alice", "bob"), (CHEAP, "bob", "alice"), ("crads1792", "alice", "bob")],
)
def test_known_answer(openssl, name, own, peer):
    (sk, pk), (_, peer_pk) = hybrid_keys(name, own), hybrid_keys(name, peer)
    openssl.write("own", private_pem(f"x25519_{name}", sk, pk))
    openssl.write("peer", public_pem(f"x25519_{name}", peer_pk))
    shared = X25519_SHARED + shared_secret(name, vectors(name)["exchanges"][0])
    parts = [b"foreshore/hybrid-x25519/v1/", name.encode(), b"\0", shared, *sorted([pk, peer_pk])]
    assert openssl(DERIVE) == hashlib.shake_256(b"".join(parts)).digest(32)
    assert openssl.calls() == ["peer_new", "check_keypair", "peer_derive"]


def test_a_new_key_is_not_checked(openssl):
    assert openssl(f"genpkey -algorithm {HYBRID}").count(b"BEGIN") == 1
    assert openssl.calls() == ["keypair"]


@pytest.mark.parametrize("command", ["pkey -aes256", "pkcs8 -topk8 -scrypt"])
def test_encryption_keeps_both_halves(openssl, command):
    clear = private_pem(HYBRID, SK, PK)
    sealed = openssl(f"{command} -passout pass:open", clear)
    assert sealed.count(b"BEGIN") == sealed.count(b"BEGIN ENCRYPTED") == 1
    assert openssl("pkey -passin pass:open", sealed) == clear


def test_openssl_alone_reads_no_half(release):
    release.write("key", private_pem(HYBRID, SK, PK))
    assert release("pkey -in key -pubout") == public_pem(HYBRID, PK)
    command = [release.program, "pkey", "-in", release.directory / "key", "-pubout"]
    result = subprocess.run(command, capture_output=True)
    assert (result.returncode, result.stdout) == (1, b"")


def test_kinds_do_not_mix(openssl):
    x25519 = openssl("genpkey -algorithm x25519")
    hybrid = private_pem(HYBRID, SK, PK), public_pem(HYBRID, PK)
    plain = private_pem(CHEAP, *alice(CHEAP)), public_pem(CHEAP, alice(CHEAP)[1])
    classical = x25519, openssl("pkey -pubout", x25519)
    for own, peer in [(hybrid, plain), (plain, hybrid), (hybrid, classical), (classical, hybrid)]:
        openssl.write("own", own[0])
        openssl.write("peer", peer[1])
        assert "peer" in openssl.refuses(DERIVE)
    assert "peer_derive" not in openssl.calls()


def test_the_check_covers_both_halves(openssl):
    check = "pkey -pubin -pubcheck -noout -in peer"
    openssl.write("peer", public_pem(HYBRID, PK))
    assert openssl(check) == b"Key is valid\n"
    openssl.write("peer", public_pem(HYBRID, bytes([1]) + bytes(31) + PK[32:]))
    assert "X25519 failed" in openssl.refuses(check)
    openssl.write("peer", public_pem(HYBRID, PK[:32] + bytes(64)))
    assert "invalid public key" in openssl.refuses(check)
    openssl.write("own", private_pem(HYBRID, SK, hybrid_keys(CHEAP, "bob")[1]))
    assert "does not belong" in openssl.refuses("pkey -check -noout -in own")


def test_two_blocks_are_refused_before_a_half_is_lost(openssl):
    old = (SAMPLES / "cases" / "two-blocks.key").read_bytes()
    certificate = openssl("req -x509 -newkey ed25519 -noenc -subj /CN=a -keyout unused")
    for variant in [old, old.replace(b"\n", b"\r\n"), certificate + b"a note\n" + old]:
        openssl.write("old", variant)
        assert "two-block" in openssl.refuses("pkey -in old -aes256 -passout pass:open")


def test_other_pairs_of_keys_still_give_the_first(openssl):
    x25519, other = (openssl("genpkey -algorithm x25519") for _ in range(2))
    ed25519 = openssl("genpkey -algorithm ed25519")
    plain = private_pem(CHEAP, *alice(CHEAP))

    def seal(key):
        return openssl("pkey -aes256 -passout pass:open", key)

    for first, file in [
        (x25519, x25519 + other),
        (x25519, x25519 + private_pem(HYBRID, SK, PK)),
        (x25519, x25519 + public_pem(CHEAP, alice(CHEAP)[1])),
        (x25519, seal(x25519) + seal(other)),
        (ed25519, seal(ed25519) + seal(plain)),
    ]:
        openssl.write("key", file)
        assert openssl("pkey -in key -passin pass:open") == first


def test_a_pipe_is_not_read_past_its_key(release):
    """The search for a second block must not wait for a writer who has no more to say."""
    key = release("genpkey -algorithm x25519")
    command = release.command("pkcs8 -topk8 -nocrypt")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=release.environment(), **pipes) as child:
        child.stdin.write(key)
        child.stdin.flush()
        try:
            assert child.wait(timeout=60) == 0 and child.stdout.read() == key
        finally:
            child.kill()
