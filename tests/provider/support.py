"""Running an openssl program with the provider, and an independent writer of key files."""

import base64
import hashlib
import json
import os
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("BUILD", ROOT / "build"))
SAMPLES = ROOT / "kat" / "keyfiles"
DEFAULT = "dctidh2048p194"
CHEAP = "highctidh512"
HYBRID = f"x25519_{CHEAP}"
SETS = sorted(path.stem for path in (ROOT / "params").glob("*.json"))
WITH_VECTORS = [name for name in SETS if (ROOT / "kat" / "vectors" / f"{name}.json").exists()]
# The sets of the tests that run a group action for each set.
SPREAD = f"{DEFAULT} {CHEAP} csidh512df crads512"
CHOSEN = (os.environ.get("PROVIDER_SETS") or SPREAD).lower().split()
CHOSEN = SETS if CHOSEN == ["all"] else CHOSEN
TLS_GROUPS = json.loads((ROOT / "provider" / "tls-groups.json").read_bytes())
PROVIDERS = ["-provider", "foreshore", "-provider", "default"]
SANITIZER_EXIT = 99
# The exchange of RFC 7748, section 6.1.
X25519_KEYS = {
    "alice": (
        bytes.fromhex("77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"),
        bytes.fromhex("8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"),
    ),
    "bob": (
        bytes.fromhex("5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb"),
        bytes.fromhex("de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"),
    ),
}
X25519_SHARED = bytes.fromhex("4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742")


def vectors(name):
    return json.loads((ROOT / "kat" / "vectors" / f"{name}.json").read_bytes())


def keys(party):
    """The secret and the public key of one party to a known exchange."""
    return bytes(e % 256 for e in party["exponents"]), bytes.fromhex(party["public_key"])


def alice(name):
    return keys(vectors(name)["exchanges"][0]["alice"])


def hybrid_keys(name, party):
    sk, pk = keys(vectors(name)["exchanges"][0][party])
    return X25519_KEYS[party][0] + sk, X25519_KEYS[party][1] + pk


def shared_secret(name, exchange):
    label = b"foreshore/nike/v1/" + name.encode() + b"\0"
    return hashlib.shake_256(label + bytes.fromhex(exchange["shared_curve"])).digest(32)


def der(tag, *parts):
    body = b"".join(parts)
    size = len(body).to_bytes(max(1, (len(body).bit_length() + 7) // 8), "big")
    return bytes([tag]) + (size if len(body) < 128 else bytes([128 + len(size)]) + size) + body


def oid(name):
    def arc(text):
        return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4], "big") >> 1

    def base128(n, last=0):
        return (base128(n >> 7, 128) if n > 127 else b"") + bytes([n & 127 | last])

    kind, name = 2 if name.startswith("x25519_") else 1, name.removeprefix("x25519_")
    return der(6, *map(base128, [40 * 1 + 3, 9999, arc("foreshore"), kind, arc(name)]))


def public_der(name, pk, parameters=b"", unused=0):
    return der(0x30, der(0x30, oid(name), parameters), der(3, bytes([unused]), pk))


def private_der(name, sk, pk, parameters=b"", version=0, attributes=b""):
    algorithm = der(0x30, oid(name), parameters)
    pk = pk[32:] if name.startswith("x25519_") else pk
    return der(0x30, der(2, bytes([version])), algorithm, der(4, sk, pk), attributes)


def pem(label, data):
    lines = textwrap.wrap(base64.b64encode(data).decode(), 64)
    return "\n".join([f"-----BEGIN {label}-----", *lines, f"-----END {label}-----\n"]).encode()


def public_pem(*arguments, **options):
    return pem("PUBLIC KEY", public_der(*arguments, **options))


def private_pem(*arguments, **options):
    return pem("PRIVATE KEY", private_der(*arguments, **options))


@dataclass
class OpenSSL:
    """Runs in a scratch directory, with the sanitized module unless `release` is set."""

    program: Path
    version: tuple[int, ...]
    directory: Path
    release: bool = False

    def environment(self, trace="trace"):
        if self.release:
            return {**os.environ, "OPENSSL_MODULES": str(BUILD)}
        return {
            **os.environ,
            "OPENSSL_MODULES": str(BUILD / "provider-test"),
            "LD_PRELOAD": os.environ["ASAN_RUNTIME"],
            "ASAN_OPTIONS": f"detect_leaks=1:exitcode={SANITIZER_EXIT}",
            "UBSAN_OPTIONS": f"exitcode={SANITIZER_EXIT}",
            "FORESHORE_TRACE": str(self.directory / trace),
        }

    def library_environment(self):
        """For another program, which is to run on this one's libraries."""
        return {**self.environment(), "LD_LIBRARY_PATH": str(self.program.parents[1] / "lib")}

    def command(self, line):
        name, *rest = line.split()
        return [self.program, name, *PROVIDERS, *rest]

    def run(self, line, stdin=b""):
        return subprocess.run(
            self.command(line),
            input=stdin,
            cwd=self.directory,
            env=self.environment(),
            capture_output=True,
            timeout=600,
        )

    def __call__(self, line, stdin=b""):
        """The output of a command that must succeed."""
        result = self.run(line, stdin)
        assert result.returncode == 0, result.stderr.decode()
        return result.stdout

    def refuses(self, line):
        """The messages of a command that must fail cleanly and write no result."""
        result = self.run(line)
        assert result.returncode == 1 and result.stdout == b"", result.stderr.decode()
        return result.stderr.decode()

    def reasons(self, line):
        """As refuses(), but only OpenSSL's queued errors, less their functions and files."""
        errors = [
            text.split(":", 8) for text in self.refuses(line).splitlines() if ":error:" in text
        ]
        return "\n".join(f"{error[5]}: {error[8]}" for error in errors)

    def write(self, name, data):
        (self.directory / name).write_bytes(data)

    def read(self, name):
        return (self.directory / name).read_bytes()

    def calls(self, trace="trace"):
        """The costly library calls made since the last look."""
        path = self.directory / trace
        names = path.read_text().split() if path.exists() else []
        path.unlink(missing_ok=True)
        return names
