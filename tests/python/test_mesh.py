"""`foreshore psk` with many peers."""

import base64
import os
import shutil
from pathlib import Path

import pytest
from support import COMMAND, der_of, error, mode, output, rewrap, run, seeded, seeded_hybrid

pytestmark = pytest.mark.usefixtures("key_files")

LABEL = "foreshore/wireguard-psk/v1"


def psk(key, peer, context=LABEL):
    exchange = getattr(key, "exchange_bound", key.exchange)
    return base64.b64encode(exchange(peer.public_key(), context)) + b"\n"


def fill(folder, keys):
    os.makedirs(folder, exist_ok=True)
    for name, key in keys.items():
        Path(folder, name).write_bytes(key.public_key().to_pem())


def written(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def failures(line):
    result = run(COMMAND, *line.split(), check=False)
    assert (result.returncode, result.stdout) == (1, b"")
    return dict(line.split(": ", 2)[1:] for line in result.stderr.decode().splitlines())


@pytest.mark.parametrize("make", [seeded, seeded_hybrid])
def test_a_folder(make):
    keys = {f"host.{number}": make(number) for number in range(1, 20)}
    fill("peers", {f"{name}.pub": key for name, key in keys.items()})
    own = keys.pop("host.1")
    Path("peers/own.key").write_bytes(own.to_pem())
    for name in (".hidden", "old.psk", "host.2.wg"):
        Path("peers", name).write_text("no peer")
    os.mkdir("peers/retired")
    assert output("psk peers/own.key peers -o new/keys", umask=0) == b""
    assert written("new/keys") == {f"{name}.psk": psk(key, own) for name, key in keys.items()}
    assert (mode("new/keys"), mode("new/keys/host.2.psk")) == (0o700, 0o600)
    assert output("psk peers/own.key peers/host.2.pub") == psk(own, keys["host.2"])


def test_one_peer_goes_to_a_folder_if_it_is_clearly_one(alice, bob):
    os.mkdir("there")
    for line in ("b.pub -o there", "b.pub -o slash/", "a.pub b.pub ./b.pub -o many"):
        output(f"psk a.key {line}")
        assert written(line.split()[-1]) == {"b.psk": psk(alice, bob)}


def test_rotation(alice, bob):
    output("psk a.key b.pub -o keys/")
    assert "keys/b.psk: already exists" in error("psk a.key b.pub -o keys/ --context monday")
    assert written("keys") == {"b.psk": psk(alice, bob)}
    output("psk a.key b.pub -o keys/ --context monday --force")
    assert written("keys") == {"b.psk": psk(alice, bob, f"{LABEL}/monday")}
    assert output("psk b.key a.pub --context monday") == written("keys")["b.psk"]


def test_a_bad_peer_spoils_no_other(alice, bob):
    other_set = seeded(1, "highctidh511")
    fill("p", {"b.pub": bob, "set.pub": other_set, "hybrid.pub": seeded_hybrid(2)})
    fill("p", {"twin.pub": seeded(3), "twin.pem": seeded(4), "z.pub": seeded(5)})
    public = bob.public_key().to_pem()
    Path("p/curve.pub").write_bytes(rewrap(public, der_of(public)[:-64] + bytes(64)))
    Path("p/junk").write_text("junk")
    shutil.copy("b.key", "p")
    os.symlink("nowhere", "p/link.pub")
    causes = {
        "p/set.pub": "different sets",
        "p/hybrid.pub": "a hybrid key here, but a plain one in a.key",
        "p/twin.pub": "p/twin.pem is another key with the same name",
        "p/twin.pem": "p/twin.pub is another key with the same name",
        "p/curve.pub": "starting curve",
        "p/junk": "no PEM key",
        "p/b.key": "private",
        "p/link.pub": "No such file",
        "missing.pub": "No such file",
    }
    said = failures("psk a.key p missing.pub -o keys")
    assert said.keys() == causes.keys() and all(causes[path] in said[path] for path in said)
    assert written("keys") == {"b.psk": psk(alice, bob), "z.psk": psk(alice, seeded(5))}


def test_a_hybrid_peer_with_a_small_x25519_key():
    own, good = seeded_hybrid(1), seeded_hybrid(2)
    Path("h.key").write_bytes(own.to_pem())
    fill("p", {"good.pub": good})
    public = good.public_key().to_pem()
    der = der_of(public)
    Path("p/bad.pub").write_bytes(rewrap(public, der[:-96] + bytes(32) + der[-64:]))
    assert "small order" in failures("psk h.key p -o keys")["p/bad.pub"]
    assert written("keys") == {"good.psk": psk(own, good)}
    assert "small order" in error("validate p/bad.pub")


def test_no_key_lands_on_an_input(alice):
    shutil.copy("a.key", "b.psk")
    assert "also an input" in error("psk b.psk b.pub -o . --force")
    assert Path("b.psk").read_bytes() == alice.to_pem()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("a.pub", "a.pub: your own key is the only peer"),
        ("own -o keys", "own: your own key is the only peer"),
        ("empty -o keys", "empty: no keys in it"),
        ("a.pub b.pub", "many peers need -o DIR"),
        ("own -o b.pub", "b.pub: not a folder"),
        ("- b.pub -o keys", "needs a file's name"),
        ("b.pub --context=", "--context is empty"),
    ],
)
def test_errors(alice, line, message):
    fill("own", {"me.pub": alice})
    os.mkdir("empty")
    assert message in error(f"psk a.key {line}")
