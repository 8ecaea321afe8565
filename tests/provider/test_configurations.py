"""The files of provider/config/, under curl, Python and nginx on loopback.

Every server is an nginx that answers with the protocol and the group of the connection.
"""

import contextlib
import os
import re
import socket
import subprocess
import sys
from dataclasses import dataclass

import pytest
from support import DEFAULT, ROOT, TLS_GROUPS

CONFIG = ROOT / "provider" / "config"
MANUAL = (ROOT / "docs" / "tls.md").read_text()
NGINX = os.environ.get("TEST_NGINX", "nginx")
GROUP = f"x25519_{DEFAULT}"
POINT = TLS_GROUPS[DEFAULT]["x25519"]
OURS, ML_KEM, X25519 = f"TLSv1.3 {POINT:#06x}", "TLSv1.3 0x11ec", "TLSv1.3 X25519"
OLD = "TLSv1.2"

# Both clients lower the minimum protocol, as urllib3 and many scripts do.
PYTHON_CLIENT = """
import http.client, ssl, sys
context = ssl.create_default_context(cafile="cert")
context.minimum_version = ssl.TLSVersion.TLSv1_2
context.set_ciphers("DEFAULT")
connection = http.client.HTTPSConnection(sys.argv[1], context=context)
connection.request("GET", "/")
print(connection.getresponse().read().decode())
"""
CURL_TLS = ["--tlsv1.2", "--cacert", "cert"]
CLIENTS = {
    "curl": ["curl", "-q", "-sS", "--noproxy", "*", "--proto-default", "https", *CURL_TLS],
    "python": [sys.executable, "-c", PYTHON_CLIENT],
}
PEERS = {
    "foreshore": f"ssl_protocols TLSv1.2 TLSv1.3; ssl_ecdh_curve {GROUP}:x25519;",
    "stock": "ssl_protocols TLSv1.2 TLSv1.3;",
    # Key transport by RSA needs no group, so a list of groups cannot rule it out.
    "old": "ssl_protocols TLSv1.2; ssl_ciphers AES256-GCM-SHA384;",
}


@dataclass
class Site:
    """The system's curl, Python and nginx, running on one OpenSSL's libraries."""

    openssl: object

    def environment(self, config, module=True):
        """`config` is the text of openssl.cnf. Each text gets a file of its own."""
        path = self.openssl.directory / f"{hash(config):x}.cnf"
        if not path.exists():  # a server that is starting may be reading it
            path.write_text(config)
        modules = {} if module else {"OPENSSL_MODULES": str(self.openssl.directory)}
        return {**self.openssl.library_environment(), "OPENSSL_CONF": str(path), **modules}

    def run(self, command, config, module=True):
        options = {"cwd": self.openssl.directory, "capture_output": True, "text": True}
        environment = self.environment(config, module)
        return subprocess.run(command, env=environment, input="", timeout=120, **options)

    def fetch(self, client, port, config, module=True):
        """What the server saw, or None if TLS refused the connection."""
        result = self.run([*CLIENTS[client], f"127.0.0.1:{port}"], config, module)
        if result.returncode == 0:
            return result.stdout.strip()
        assert "SSL" in result.stderr and "certificate" not in result.stderr, result.stderr
        return None

    def nginx_command(self, http, port, server=""):
        directory = self.openssl.directory
        kinds = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"]
        (directory / f"{port}.conf").write_text(f"""
            daemon off; pid {port}.pid; events {{}}
            http {{
                {" ".join(f"{kind}_temp_path temporary;" for kind in kinds)}
                access_log off; ssl_certificate cert; ssl_certificate_key key;
                {http}
                server {{
                    listen 127.0.0.1:{port} ssl; {server}
                    return 200 "$ssl_protocol $ssl_curve";
                }}
            }}""")
        return [NGINX, "-e", "stderr", "-p", directory, "-c", directory / f"{port}.conf"]

    @contextlib.contextmanager
    def nginx(self, http, config, server=""):
        """nginx inherits a socket that already listens, so there is nothing to wait for."""
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port, descriptor = listener.getsockname()[1], listener.fileno()
            listener.setblocking(False)
            environment = {**self.environment(config), "NGINX": f"{descriptor};"}
            command = self.nginx_command(http, port, server)
            child = subprocess.Popen(command, env=environment, pass_fds=[descriptor])
        with child:
            try:
                yield port
            finally:
                child.terminate()

    def peer(self, name):
        return self.nginx(PEERS[name], sample("insist.cnf") if name == "foreshore" else "")


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    directory = tmp_path_factory.mktemp("certificate")
    command = "openssl req -x509 -newkey rsa:2048 -noenc -subj /CN=test -keyout key -out cert"
    command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(command.split(), cwd=directory, check=True, capture_output=True)
    return {name: (directory / name).read_bytes() for name in ["key", "cert"]}


@pytest.fixture
def site(release, certificate):
    if release.version[0] != 3:
        pytest.skip("curl, Python and nginx are linked against libssl.so.3")
    for name, data in certificate.items():
        release.write(name, data)
    return Site(release)


def sample(name, without=None):
    """A shipped file, less the lines that start with the pattern `without`."""
    text = (CONFIG / name).read_text()
    if without:
        text, count = re.subn(f"^({without}).*\n", "", text, flags=re.MULTILINE)
        assert count
    return text


def own_version(site):
    return "3.5" if site.openssl.version >= (3, 5) else "3.0"


def best_stock_group(site):
    return ML_KEM if site.openssl.version >= (3, 5) else X25519


def test_the_programs_run_on_the_openssl_under_test(site):
    python = [sys.executable, "-c", "import ssl; print(ssl.OPENSSL_VERSION)"]
    for command in [["curl", "-V"], python, [NGINX, "-V"]]:
        result = site.run(command, "")
        versions = re.findall(r"OpenSSL[ /](\d+)\.(\d+)", result.stdout + result.stderr)
        assert tuple(map(int, versions[-1])) == site.openssl.version


@pytest.mark.parametrize("client", CLIENTS)
def test_clients_that_prefer(site, client):
    config = sample(f"prefer-{own_version(site)}.cnf")
    for peer, expected in {"foreshore": OURS, "stock": best_stock_group(site), "old": OLD}.items():
        with site.peer(peer) as port:
            assert site.fetch(client, port, config) == expected


@pytest.mark.parametrize("client", CLIENTS)
def test_clients_that_insist(site, client):
    for peer, expected in {"foreshore": OURS, "stock": None, "old": None}.items():
        with site.peer(peer) as port:
            assert site.fetch(client, port, sample("insist.cnf")) == expected


def test_the_other_versions_file_still_prefers(site):
    other = {"3.0": "3.5", "3.5": "3.0"}[own_version(site)]
    with site.peer("foreshore") as port:
        assert site.fetch("curl", port, sample(f"prefer-{other}.cnf")) == OURS


@pytest.mark.parametrize("peer", ["stock", "old"])
def test_no_module_means_no_connection(site, peer):
    with site.peer(peer) as port:
        for client in CLIENTS:
            assert site.fetch(client, port, "", module=False)
            for path in CONFIG.glob("*.cnf"):
                assert site.fetch(client, port, sample(path.name), module=False) is None, path


def test_each_guard_is_needed(site):
    """Without one of its odd lines, a file lets through what the tests above see it refuse."""
    with site.peer("stock") as port:
        config = sample("prefer-3.0.cnf", without=r"ssl_conf\.off")
        assert site.fetch("curl", port, config, module=False) == best_stock_group(site)
        if own_version(site) == "3.0":
            config = sample("prefer-3.0.cnf", without="stbl_section")
            assert site.fetch("curl", port, config, module=False) == X25519
    with site.peer("old") as port:
        assert site.fetch("curl", port, sample("insist.cnf", without="Protocol")) == OLD


def test_a_misspelt_group_still_insists(site):
    with site.peer("stock") as port:
        assert site.fetch("curl", port, sample("insist.cnf").replace(GROUP, "typo")) is None
        if own_version(site) == "3.0":
            config = sample("insist.cnf", without=r"1\.Groups").replace(GROUP, "typo")
            assert site.fetch("curl", port, config) == X25519


def test_the_openssl_program_reports_a_missing_module(site):
    command = [site.openssl.program, "list", "-providers"]
    for path in CONFIG.glob("*.cnf"):
        assert "name: foreshore" in site.run(command, sample(path.name)).stdout
        result = site.run(command, sample(path.name), module=False)
        assert result.returncode == 1 and "require_foreshore" in result.stderr


def visitors(site, port):
    """What nginx sees of a client with foreshore, a stock one, and one with TLS 1.2 at most."""
    old = "openssl_conf = a\n[a]\nssl_conf = b\n[b]\nsystem_default = c\n[c]\nProtocol = -TLSv1.3"
    configs = [sample(f"prefer-{own_version(site)}.cnf"), "", old]
    seen = [site.fetch("curl", port, config) for config in configs]
    return [OLD if text and text.startswith(OLD) else text for text in seen]


def test_nginx_prefers(site):
    version = own_version(site)
    with site.nginx(
        sample(f"nginx-prefer-{version}.conf"), sample(f"prefer-{version}.cnf")
    ) as port:
        assert visitors(site, port) == [OURS, best_stock_group(site), OLD]


def test_nginx_insists(site):
    with site.nginx(sample("nginx-insist.conf"), sample("insist.cnf")) as port:
        assert visitors(site, port) == [OURS, None, None]


def test_nginx_insists_among_laxer_lines(site):
    http = "ssl_protocols TLSv1.2;\n"
    lax = {"config": sample("prefer-3.0.cnf"), "server": f"ssl_ecdh_curve {GROUP}:x25519;"}
    with site.nginx(http + sample("nginx-insist.conf"), **lax) as port:
        assert visitors(site, port) == [OURS, None, None]
    with site.nginx(http + sample("nginx-insist.conf", without="ssl_conf_command"), **lax) as port:
        assert visitors(site, port) == [OURS, X25519, OLD]


def test_nginx_does_not_start_without_the_provider(site):
    config = sample("prefer-3.0.cnf")
    for name in ["nginx-insist.conf", f"nginx-prefer-{own_version(site)}.conf"]:
        # `nginx -t` binds the port, but takes no offence if it is in use.
        with socket.create_server(("127.0.0.1", 0)) as listener:
            command = [*site.nginx_command(sample(name), listener.getsockname()[1]), "-t"]
            assert site.run(command, config).returncode == 0
            for result in [site.run(command, config, module=False), site.run(command, "")]:
                assert result.returncode == 1 and GROUP in result.stderr


@pytest.mark.parametrize("peer", PEERS)
def test_the_manual_shows_the_group(site, peer):
    commands = re.findall(r"^openssl( s_client -connect localhost:4433 .*)", MANUAL, re.MULTILINE)
    config = sample(f"prefer-{own_version(site)}.cnf")
    with site.peer(peer) as port:
        lines = ['"$0"' + line.replace("localhost:4433", f"127.0.0.1:{port}") for line in commands]
        brief, trace = (
            site.run(["sh", "-c", line, site.openssl.program], config) for line in lines
        )
    assert "verify error" in trace.stderr, "the client reached the server"
    assert (f"NamedGroup: UNKNOWN ({POINT})" in trace.stdout) == (peer == "foreshore")
    if site.openssl.version >= (3, 5):
        assert (f"Negotiated TLS1.3 group: {GROUP}" in brief.stdout) == (peer == "foreshore")
