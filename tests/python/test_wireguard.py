"""`foreshore psk --wireguard`, against a recording `wg` and against the real one."""

import base64
import configparser
import os
import shlex
import shutil
from pathlib import Path

import pytest
from support import COMMAND, ROOT, blocks, error, output, run, seeded

pytestmark = pytest.mark.usefixtures("key_files")

SAMPLES = ROOT / "examples" / "wireguard"
FIRST, SECOND, STRANGER = (base64.b64encode(bytes([n]) * 32).decode() for n in (1, 2, 3))

RECORDER = f"""#!/bin/sh
echo "$@" >>calls
if [ "$1" = show ]; then echo {FIRST}; echo {SECOND}; else cat >>piped; fi
"""


@pytest.fixture
def recorder(monkeypatch):
    os.mkdir("bin")
    Path("bin/wg").write_text(RECORDER)
    os.chmod("bin/wg", 0o755)
    monkeypatch.setenv("PATH", f"{Path('bin').resolve()}:{os.environ['PATH']}")
    os.mkdir("peers")


def add_peer(name, number, wireguard):
    Path("peers", f"{name}.pub").write_bytes(seeded(number).public_key().to_pem())
    if wireguard:
        Path("peers", f"{name}.wg").write_text(wireguard)


def test_wg_gets_no_name_and_no_key_on_its_command_line(recorder):
    name = "-x $(touch made); \n[Peer]\nAllowedIPs = ::"
    add_peer(name, 2, f"\ufeff{FIRST}\r\n")
    add_peer("c", 3, SECOND)
    assert output("psk a.key peers --wireguard wg0 -o keys") == b""
    assert Path("calls").read_text().splitlines() == [
        "show wg0 peers",
        *(f"set wg0 peer {key} preshared-key /dev/stdin" for key in (FIRST, SECOND)),
    ]
    keys = (Path("keys", f"{stem}.psk").read_text() for stem in (name, "c"))
    assert Path("piped").read_text() == "".join(keys)
    assert not Path("made").exists()


@pytest.mark.parametrize(
    ("wireguard", "cause"),
    [
        (None, "peers/c.wg: No such file"),
        (STRANGER, "peers/c.wg: wg0 has no peer with this key"),
        (f"{SECOND} remove", "peers/c.wg: not a WireGuard public key"),
    ],
)
def test_a_peer_that_cannot_be_applied(recorder, wireguard, cause):
    add_peer("b", 2, FIRST)
    add_peer("c", 3, wireguard)
    result = run(COMMAND, *["psk", "a.key", "peers", "--wireguard", "wg0"], check=False)
    assert (result.returncode, result.stdout) == (1, b"")
    assert cause in result.stderr.decode() and f"{SECOND} got no key" in result.stderr.decode()
    assert Path("piped").read_bytes() == output("psk a.key b.pub")


def test_two_peers_cannot_claim_one_wireguard_key(recorder):
    add_peer("b", 2, FIRST)
    add_peer("c", 3, FIRST)
    result = run(COMMAND, *["psk", "a.key", "peers", "--wireguard", "wg0"], check=False)
    assert result.returncode == 1 and result.stderr.count(b"the same WireGuard key") == 2
    assert not Path("piped").exists()


@pytest.mark.parametrize("name", ["all", "--help", "a/b", ""])
def test_bad_interface_names(recorder, name):
    assert "not the name of a WireGuard" in error(f"psk a.key b.pub --wireguard={name}")
    assert not Path("calls").exists()


def test_without_wg():
    assert "wireguard-tools" in error("psk a.key b.pub --wireguard wg0", env={"PATH": "."})


# Its own network, /run and processes: it can reach no other interface, and leaves nothing running.
SANDBOX = [
    "unshare",
    "--user",
    "--map-root-user",
    "--net",
    "--mount",
    "--pid",
    "--fork",
    "--kill-child",
]

TUNNEL = r"""
mount -t tmpfs none /run
ip link set lo up
umask 077
mkdir peers
for end in 0 1; do
    wireguard-go wg$end 2>/dev/null >&2
    wg genkey | tee private$end | wg pubkey >peers/end$end.wg
    wg set wg$end private-key private$end listen-port 5182$end
done
cp a.key alice.key; cp a.pub peers/end0.pub
cp b.key key; cp b.pub peers/end1.pub
for end in 0 1; do
    other=$((1 - end))
    wg set wg$end peer "$(cat peers/end$other.wg)" preshared-key <(wg genpsk) \
        endpoint 127.0.0.1:5182$other allowed-ips 192.0.2.$other/32
    ip link set wg$end up
done
field() { wg show "$1" "$2" | cut -f 2; }
await() { for _ in $(seq 600); do [ "$(field "$@")" = 0 ] || return 0; sleep 0.1; done; false; }

wg set wg0 peer "$(cat peers/end1.wg)" persistent-keepalive 1
await wg1 transfer; sleep 0.5
echo "before: $(field wg0 latest-handshakes)"

date() { echo 2027-01-01; }
export -f date
eval "$MANUAL"
INTERFACE=wg1 bash -c "$SERVICE"
await wg0 latest-handshakes
field wg0 preshared-keys; field wg1 preshared-keys; field wg0 allowed-ips

foreshore psk a.key b.pub -o keys/
wg set wg0 peer "$(cat peers/end1.wg)" preshared-key keys/b.psk
field wg0 preshared-keys
"""


def test_a_real_tunnel_comes_up_by_the_manual_and_the_sample_service():
    if not (shutil.which("wg") and shutil.which("wireguard-go")):
        assert "CI" not in os.environ
        pytest.skip("needs wireguard-tools and wireguard-go")
    if run(*SANDBOX, "ip", "tuntap", "add", "mode", "tun", check=False).returncode:
        pytest.skip("needs namespaces and /dev/net/tun")
    unit = configparser.ConfigParser()
    unit.read(SAMPLES / "foreshore-psk@.service")
    variables = {
        "MANUAL": next(b for b in blocks("docs/wireguard.md", "bash") if "--wireguard" in b),
        "SERVICE": shlex.split(unit["Service"]["ExecStart"].replace("$$", "$"))[2],
        "PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}",
    }
    result = run(*SANDBOX, "bash", "-euo", "pipefail", "-c", TUNNEL, env=variables)
    dated = output("psk a.key b.pub --context 2027-01-01").decode()
    fixed = output("psk a.key b.pub").decode()
    assert result.stdout.decode() == f"before: 0\n{dated}{dated}192.0.2.1/32\n{fixed}"
