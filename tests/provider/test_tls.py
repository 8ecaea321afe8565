"""TLS 1.3 handshakes on loopback, with good key shares and with bad ones."""

import contextlib
import re
import socket
import subprocess

import pytest
from support import CHEAP, CHOSEN, DEFAULT, ROOT, TLS_GROUPS, alice

MANUAL = (ROOT / "docs" / "tls.md").read_text()
REQUEST = b"GET /page HTTP/1.0\r\n\r\n"
PAGE = b"sent over foreshore\n"
HANDSHAKE, ALERT, ILLEGAL_PARAMETER = 22, 21, 47


@contextlib.contextmanager
def process(openssl, line, trace):
    with subprocess.Popen(
        openssl.command(line),
        cwd=openssl.directory,
        env=openssl.environment(trace),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as child:
        try:
            yield child
        finally:
            child.kill()


def finish(child, status):
    """The error messages of a child, which must end by itself with this status."""
    _, errors = child.communicate(timeout=60)
    assert child.returncode == status, errors
    return errors


@contextlib.contextmanager
def server(openssl, groups, connections=1):
    openssl.write("page", PAGE)
    openssl("req -x509 -newkey ed25519 -noenc -subj /CN=localhost -keyout key -out cert")
    line = "s_server -accept 127.0.0.1:0 -tls1_3 -cert cert -key key -WWW"
    with process(openssl, f"{line} -groups {groups} -naccept {connections}", "server") as child:
        for text in child.stdout:
            if text.startswith("ACCEPT"):
                yield child, int(text.rpartition(":")[2])
                return
        pytest.fail(child.stderr.read())


def client(port, groups):
    return f"s_client -connect 127.0.0.1:{port} -tls1_3 -groups {groups} -quiet"


@pytest.mark.parametrize("group", [CHEAP, f"x25519_{DEFAULT}"])
def test_handshake_does_the_least_work(openssl, group):
    with server(openssl, group) as (child, port):
        assert openssl(client(port, group), REQUEST).endswith(PAGE)
        finish(child, 0)
    assert openssl.calls() == ["keypair", "kem_decapsulate"]
    assert openssl.calls("server") == ["peer_new", "peer_encapsulate"]


@pytest.mark.parametrize("name", [name for name in CHOSEN if name in TLS_GROUPS])
def test_both_groups_of_a_set(system, name):
    with server(system, f"{name}:x25519_{name}", connections=2) as (_, port):
        for group in [name, f"x25519_{name}"]:
            assert system(client(port, group), REQUEST).endswith(PAGE)


def test_retry_and_no_common_group(openssl):
    with server(openssl, f"x25519_{CHEAP}", connections=2) as (child, port):
        assert openssl(client(port, f"x25519:x25519_{CHEAP}"), REQUEST).endswith(PAGE)
        assert "handshake failure" in openssl.refuses(client(port, CHEAP))
        finish(child, 0)


def test_two_versions_agree(release, system):
    with server(system, f"x25519_{CHEAP}") as (_, port):
        assert release(client(port, f"x25519_{CHEAP}"), REQUEST).endswith(PAGE)


def test_code_points_are_those_of_the_manual():
    rows = re.findall(r"^\| `(\w+)` \| (\d+) \S+ \| (\d+) \S+ \|$", MANUAL, re.MULTILINE)
    documented = {name: (int(plain), int(hybrid)) for name, plain, hybrid in rows}
    assert documented == {name: (g["plain"], g["x25519"]) for name, g in TLS_GROUPS.items()}


def u16(number):
    return number.to_bytes(2, "big")


def sized(width, *parts):
    body = b"".join(parts)
    return len(body).to_bytes(width, "big") + body


def hello(kind, session, choices, extensions):
    listed = sized(2, *(u16(number) + sized(2, body) for number, body in extensions.items()))
    message = bytes([kind]) + sized(3, u16(0x303), bytes(32), session, choices, listed)
    return bytes([HANDSHAKE, 3, 3]) + sized(2, message)


def client_hello(point, share):
    extensions = {
        10: sized(2, u16(point)),
        13: sized(2, u16(0x807)),
        43: sized(1, u16(0x304)),
        51: sized(2, u16(point), sized(2, share)),
    }
    return hello(1, sized(1), sized(2, u16(0x1301)) + sized(1, b"\0"), extensions)


def server_hello(request, point, share):
    session = request[38 : 39 + request[38]]
    extensions = {43: u16(0x304), 51: u16(point) + sized(2, share)}
    return hello(2, session, u16(0x1301) + b"\0", extensions)


def read_record(connection):
    connection.settimeout(60)
    with connection.makefile("rb") as stream:
        header = stream.read(5)
        return header[0], stream.read(int.from_bytes(header[3:], "big"))


PK = alice(CHEAP)[1]
BASE_POINT = bytes([9]) + bytes(31)
# The kind of group, the share, and what the server's or the client's error must say.
BAD_SHARES = {
    "ordinary": ("plain", bytes([PK[0] ^ 1]) + PK[1:], "invalid (public key|ciphertext)"),
    "starting curve": ("x25519", BASE_POINT + bytes(64), "invalid (public key|ciphertext)"),
    "short": ("plain", PK[:-1], "63 bytes, where"),
    "long": ("x25519", BASE_POINT + PK + b"\0", "97 bytes, where"),
    "no curve": ("x25519", BASE_POINT[:5], "5 bytes, where"),
    "small order": ("x25519", bytes(32) + PK, "X25519 failed"),
}
GROUP = {"plain": CHEAP, "x25519": f"x25519_{CHEAP}"}


@pytest.mark.parametrize("kind", GROUP)
def test_server_takes_a_share_made_by_the_manual(openssl, kind):
    point, share = TLS_GROUPS[CHEAP][kind], PK if kind == "plain" else BASE_POINT + PK
    with (
        server(openssl, GROUP[kind]) as (_, port),
        socket.create_connection(("127.0.0.1", port)) as connection,
    ):
        connection.sendall(client_hello(point, share))
        record, body = read_record(connection)
    assert record == HANDSHAKE and u16(point) + u16(len(share)) in body


@pytest.mark.parametrize("fault", BAD_SHARES)
def test_server_refuses_a_bad_share(openssl, fault):
    kind, share, message = BAD_SHARES[fault]
    with server(openssl, GROUP[kind]) as (child, port):
        with socket.create_connection(("127.0.0.1", port)) as connection:
            connection.sendall(client_hello(TLS_GROUPS[CHEAP][kind], share))
            record, body = read_record(connection)
        assert re.search(message, finish(child, 0))
    # X25519 finds a small order only as it derives, and libssl then picks the alert.
    assert record == ALERT and (body[1] == ILLEGAL_PARAMETER or fault == "small order")
    assert "peer_encapsulate" not in openssl.calls("server")


@pytest.mark.parametrize("fault", BAD_SHARES)
def test_client_refuses_a_bad_share(openssl, fault):
    kind, share, message = BAD_SHARES[fault]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        line = client(listener.getsockname()[1], GROUP[kind])
        with process(openssl, line, "trace") as child, listener.accept()[0] as connection:
            _, request = read_record(connection)
            connection.sendall(server_hello(request, TLS_GROUPS[CHEAP][kind], share))
            assert read_record(connection)[0] == ALERT
            assert re.search(message, finish(child, 1))
