"""Making, reading and writing key files with the openssl program."""

import hashlib
import shutil

import pytest
from support import (
    CHEAP,
    CHOSEN,
    DEFAULT,
    SAMPLES,
    WITH_VECTORS,
    alice,
    der,
    hybrid_keys,
    keys,
    pem,
    private_der,
    private_pem,
    public_der,
    public_pem,
    vectors,
)

SK, PK = alice(CHEAP)


@pytest.mark.parametrize("prefix", ["", "x25519_"], ids=["plain", "hybrid"])
def test_every_set_follows_the_specification(release, prefix):
    """Writing a private key costs an action, so only the chosen sets do that."""
    for name in WITH_VECTORS:
        sk, pk = hybrid_keys(name, "alice") if prefix else alice(name)
        release.write("key", private_pem(prefix + name, sk, pk))
        release.write("pub", public_der(prefix + name, pk))
        assert release("pkey -pubin -inform DER -in pub") == public_pem(prefix + name, pk)
        if name in CHOSEN:
            assert release("pkey -in key -outform DER") == private_der(prefix + name, sk, pk)
        else:
            release("pkey -in key -noout")


def test_frozen_samples(openssl):
    shutil.copytree(SAMPLES, openssl.directory, dirs_exist_ok=True)
    names = [path.stem for path in SAMPLES.glob("*.pub")]
    assert DEFAULT in names
    for name in names:
        private, public = openssl.read(f"{name}.pem"), openssl.read(f"{name}.pub")
        assert private == private_pem(name, *alice(name)) == openssl(f"pkey -in {name}.pem")
        assert public == public_pem(name, alice(name)[1]) == openssl(f"pkey -in {name}.pem -pubout")
    private, public = openssl.read(f"{DEFAULT}.pem"), openssl.read(f"{DEFAULT}.pub")
    assert openssl(f"pkey -inform DER -in {DEFAULT}.der") == private
    assert openssl(f"pkey -pubin -inform DER -in {DEFAULT}.pub.der") == public
    assert openssl(f"pkey -in {DEFAULT}.encrypted.pem -passin pass:foreshore") == private
    assert set(openssl.calls()) == {"check_keypair"}


def test_loading_runs_no_action(openssl):
    openssl("pkey -noout", private_pem(CHEAP, SK, PK))
    openssl("pkey -pubin", public_pem(CHEAP, PK))
    assert openssl.calls() == []


def test_generated_keys_are_fresh_and_pass_the_check(openssl):
    first = openssl(f"genpkey -algorithm {DEFAULT}")
    assert openssl.calls() == ["keypair"]
    assert first != openssl(f"genpkey -algorithm {DEFAULT.upper()}")
    openssl.calls()
    assert openssl("pkey -check -noout", first) == b"Key is valid\n"
    assert openssl.calls() == ["check_keypair"]
    public = openssl("pkey -check -pubout", first)
    assert openssl.calls() == ["check_keypair"]
    assert openssl("pkey -pubin -pubcheck -noout", public)
    assert openssl.calls() == ["peer_new"]


def test_a_seed_fixes_the_key(openssl):
    command = f"genpkey -algorithm {CHEAP} -pkeyopt hexseed:"
    assert openssl(command + "01" * 32) == openssl(command + "01" * 32)
    assert openssl(command + "01" * 32) != openssl(command + "01" * 31 + "02")
    assert "a seed has 32 bytes, not 31" in openssl.refuses(command + "01" * 31)


def test_text(openssl):
    def squeezed(output):
        return b"".join(output.split()).replace(b":", b"").decode()

    text = openssl("pkey -text -noout", private_pem(CHEAP, SK, PK))
    assert squeezed(text) == f"{CHEAP}Private-Keypriv{SK.hex()}pub{PK.hex()}"
    text = openssl("pkey -text_pub -noout", private_pem(CHEAP, SK, PK))
    assert squeezed(text) == f"{CHEAP}Public-Keypub{PK.hex()}"
    assert openssl("pkey -pubin -text -noout", public_pem(CHEAP, PK)) == text


@pytest.mark.parametrize(
    "command",
    [
        "pkey -in plain -aes256 -passout pass:open",
        "pkcs8 -in plain -topk8 -scrypt -passout pass:open",
        "pkcs8 -in plain -topk8 -outform DER -passout pass:open",
        f"genpkey -algorithm {CHEAP} -pkeyopt hexseed:{'00' * 32} -aes256 -pass pass:open",
    ],
    ids=["pkey", "scrypt", "der", "genpkey"],
)
def test_encryption(openssl, command):
    openssl(f"genpkey -algorithm {CHEAP} -pkeyopt hexseed:{'00' * 32} -out plain")
    openssl(f"{command} -out sealed")
    assert openssl("pkey -in sealed -passin pass:open") == openssl.read("plain")
    assert "decrypt" in openssl.refuses("pkey -in sealed -passin pass:shut")


def test_a_cipher_that_pkcs8_lacks_writes_nothing(openssl):
    command = f"genpkey -algorithm {CHEAP} -chacha20 -pass pass:open"
    assert "cannot encrypt the key" in openssl.refuses(command)


def test_certificate(openssl):
    openssl.write("pub", public_pem(CHEAP, PK))
    openssl("genpkey -algorithm ed25519 -out ca")
    certificate = openssl("x509 -new -subj /CN=peer -key ca -force_pubkey pub")
    assert openssl("x509 -pubkey -noout", certificate) == openssl.read("pub")
    text = openssl("x509 -text -noout", certificate).decode()
    assert f"Public Key Algorithm: {CHEAP}" in text and f"{CHEAP} Public-Key" in text
    assert openssl.calls() == []


def test_files_as_people_save_them(openssl):
    clean = private_pem(CHEAP, SK, PK)
    friendly_name = der(0x30, bytes.fromhex("06092a864886f70d010914"), der(0x31, der(0x1E, b"\0a")))
    for variant in [
        clean.replace(b"\n", b"\r\n"),
        b"\xef\xbb\xbf" + clean,
        b"my key\n\n" + clean + b"\n\nthe end\n",
        clean.rstrip(),
        public_pem(CHEAP, PK) + clean,
        private_pem(CHEAP, SK, PK, attributes=der(0xA0, friendly_name)),
    ]:
        openssl.write("key", variant)
        assert openssl("pkey -in key") == clean


BAD_PRIVATE = {
    "short": (private_pem(CHEAP, SK, PK[:-1]), f"137 bytes of key, where {CHEAP} has 138"),
    "long": (private_pem(CHEAP, SK, PK + b"\0"), "139 bytes of key"),
    "secret half only": (private_pem(CHEAP, SK, b""), "74 bytes of key"),
    "huge": (private_pem(CHEAP, SK, bytes(1 << 20)), "over the limit of 1048576"),
    "another set's bytes": (private_pem(DEFAULT, SK, PK), f"where {DEFAULT} has 458"),
    "outside the key space": (private_pem(CHEAP, b"\x7f" + SK[1:], PK), "invalid secret key"),
    "parameters": (private_pem(CHEAP, SK, PK, parameters=der(4)), "takes no parameters"),
    "wiped": (private_pem(CHEAP, bytes(len(SK)), PK), "invalid secret key"),
    "version": (private_pem(CHEAP, SK, PK, version=2), "neither 1 nor 2"),
    "publicKey in version 1": (
        private_pem(CHEAP, SK, PK, attributes=der(0x81, b"\0", PK)),
        "version 1 has none",
    ),
    "short publicKey": (
        private_pem(CHEAP, SK, PK, version=1, attributes=der(0x81, b"\0", PK[:-1])),
        "is not the key's public key",
    ),
    "unknown set": (private_pem("nosuchset", SK, PK), "unknown parameter set"),
    "truncated": (pem("PRIVATE KEY", private_der(CHEAP, SK, PK)[:-9]), "truncated"),
    "truncated DER": (private_der(CHEAP, SK, PK)[:40], "truncated"),
    "public": (public_pem(CHEAP, PK), "Could not"),
}
BAD_PUBLIC = {
    "short": (public_pem(CHEAP, PK[:-1]), f"63 bytes of key, where {CHEAP} has 64"),
    "short DER": (public_der(CHEAP, PK[:-1]), "63 bytes of key"),
    "empty": (public_pem(CHEAP, b""), "0 bytes of key"),
    "parameters": (public_pem(CHEAP, PK, parameters=der(4)), "takes no parameters"),
    "unused bits": (public_pem(CHEAP, PK, unused=1), "unused bits"),
    "truncated": (pem("PUBLIC KEY", public_der(CHEAP, PK)[:-9]), "truncated"),
}


@pytest.mark.parametrize("fault", BAD_PRIVATE)
def test_bad_private_key(openssl, fault):
    data, message = BAD_PRIVATE[fault]
    openssl.write("key", data)
    assert message in openssl.refuses("pkey -in key")


@pytest.mark.parametrize("fault", BAD_PUBLIC)
def test_bad_public_key(openssl, fault):
    data, message = BAD_PUBLIC[fault]
    openssl.write("pub", data)
    assert message in openssl.refuses("pkey -pubin -in pub")


@pytest.mark.parametrize(
    "command",
    [
        "pkey -check -noout",
        "pkey -pubcheck -noout",
        "pkey -pubout",
        "pkey -text -noout",
        "pkey -text_pub -noout",
        "pkey -aes256 -passout pass:open",
        "pkcs8 -topk8 -nocrypt",
    ],
)
def test_a_stored_public_half_is_checked_before_use(openssl, command):
    _, other = keys(vectors(CHEAP)["exchanges"][0]["bob"])
    openssl.write("key", private_pem(CHEAP, SK, PK))
    assert openssl(f"{command} -in key")
    for wrong in [other, hashlib.sha512(b"").digest()]:
        openssl.write("key", private_pem(CHEAP, SK, wrong))
        assert "does not belong to the secret key" in openssl.refuses(f"{command} -in key")
    assert openssl.calls() == ["check_keypair"] * 3


def test_check_accepts_any_good_seed(openssl):
    known = vectors(DEFAULT)
    sk, pk = keys(known["exchanges"][0]["bob"])
    valid = [bytes.fromhex(key["public_key"]) for key in known["valid_public_keys"]]
    (reseeded,) = [key for key in valid if key[:256] == pk[:256] and key != pk]
    assert openssl("pkey -check -noout", private_pem(DEFAULT, sk, reseeded)) == b"Key is valid\n"


def test_other_key_types_are_undisturbed(openssl):
    for options in ["x25519", "EC -pkeyopt group:P-256"]:
        key = openssl(f"genpkey -algorithm {options}")
        openssl.write("key", openssl("pkey -outform DER", key))
        assert openssl("pkey -in key") == key
