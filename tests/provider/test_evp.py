"""Runs the cases of evp.c against each OpenSSL's libcrypto."""

import subprocess

import pytest
from support import BUILD, CHEAP, DEFAULT, HYBRID

KEM = ["keypair", "peer_new", "peer_encapsulate", "kem_decapsulate"]
REFUSALS = ["keypair", "kem_decapsulate", "peer_new"]
DERIVES = ["public_key", "peer_new", "peer_derive", "peer_derive"]


@pytest.mark.parametrize(
    ("case", "algorithm", "calls"),
    [
        ("every_set", "-", []),
        ("raw", CHEAP, ["public_key"]),
        ("kem", DEFAULT, KEM),
        ("kem", HYBRID, KEM),
        ("kem_refusals", CHEAP, REFUSALS),
        ("kem_refusals", HYBRID, REFUSALS),
        ("unchecked_peer", CHEAP, ["peer_new"]),
        ("lifetimes", CHEAP, DERIVES),
        ("threads", CHEAP, [*DERIVES, "peer_derive", "peer_derive"]),
        ("wiped", CHEAP, ["keypair"]),
        ("wiped", HYBRID, ["keypair"]),
        ("halves_differ", CHEAP, ["keypair", "keypair", "check_keypair"]),
        ("halves_differ", HYBRID, ["keypair", "keypair", "check_keypair"]),
        ("x25519_halves_differ", HYBRID, ["keypair"]),
        ("halves_match", CHEAP, ["keypair", "check_keypair", *["kem_decapsulate"] * 4]),
        ("halves_match", HYBRID, ["keypair", "check_keypair", *["kem_decapsulate"] * 4]),
        ("encryption", CHEAP, ["public_key", "check_keypair", "check_keypair"]),
        ("two_sets", "-", None),
        ("out_of_memory", CHEAP, None),
    ],
)
def test_case(openssl, case, algorithm, calls):
    if openssl.version[0] != 3:
        pytest.skip("evp is linked against libcrypto.so.3")
    environment = openssl.library_environment()
    command = [BUILD / "provider-test" / "evp", case, algorithm]
    result = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("OpenSSL {}.{}.".format(*openssl.version))
    assert calls is None or openssl.calls() == calls
