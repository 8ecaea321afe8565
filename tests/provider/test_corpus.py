"""The verdicts of kat/keyfiles/cases/, which every reader of key files shares."""

import json
import re
import shutil

import pytest
from support import SAMPLES

CORPUS = SAMPLES / "cases"
CASES = json.loads((CORPUS / "verdicts.json").read_bytes())
# Of the cases that are left to OpenSSL, those that have always opened there.
HOST_OPENS = {"mislabelled.key", "private-first.pub", "three-encrypted.key", "trailing.key"}
# Those for which the provider still gets to name the cause.
NAMED = {"escaped.key": r"written as \\n", "escaped.pub": r"written as \\n"}
NAMED |= {
    f"two-blocks{suffix}": "two-block hybrid"
    for suffix in [".key", "-peer.pub", "-swapped.key", "-encrypted.key"]
}


def prepare(openssl, case):
    """The commands that derive with the case's file, and that print its public key."""
    openssl.write("case", (CORPUS / case["file"]).read_bytes().ljust(case.get("pad_to", 0), b"\n"))
    shutil.copy(CORPUS / case["with"], openssl.directory / "other")
    password = f"-passin pass:{case.get('password', 'none')}"
    if case["role"] == "public":
        return "pkeyutl -derive -inkey other -peerkey case", f"pkey -pubin -in case {password}"
    return (
        f"pkeyutl -derive -inkey case -peerkey other {password}",
        f"pkey -in case -pubout {password}",
    )


@pytest.mark.parametrize(
    "case", [case for case in CASES if not case.get("slow_in_host")], ids=lambda case: case["file"]
)
def test_verdict(openssl, case):
    derive, print_public = prepare(openssl, case)
    name = case["file"]
    verdict = "opens" if name in HOST_OPENS else case["verdict"]
    if name in NAMED:
        assert re.search(NAMED[name], openssl.refuses(print_public))
        assert re.search(NAMED[name], openssl.refuses(derive))
    elif case.get("host") and name not in HOST_OPENS:
        result = openssl.run(derive)
        assert (result.returncode, result.stdout.hex()) in [(0, case["secret"]), (1, "")]
    elif verdict == "refused":
        assert re.search(case["cause"], openssl.reasons(derive), re.IGNORECASE)
    elif verdict == "halves-differ":
        assert openssl(derive).hex() == case["secret"]
        assert re.search(case["cause"], openssl.reasons(print_public), re.IGNORECASE)
    else:
        assert verdict in ["opens", "opens-or-named"]
        assert openssl(derive).hex() == case["secret"]
        assert openssl(print_public) == (CORPUS / case["public"]).read_bytes()


def test_another_good_seed_is_valid(openssl):
    key = (CORPUS / "another-seed.key").read_bytes()
    assert openssl("pkey -check -noout", key) == b"Key is valid\n"
    assert openssl.calls() == ["check_keypair"]
