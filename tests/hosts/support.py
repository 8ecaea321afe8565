"""What the tests of both hosts share."""

import hashlib
import json
import os
import runpy
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
HERE = Path(__file__).resolve().parent
ALL_SETS = sorted(path.stem for path in (ROOT / "params").glob("*.json"))
FULL = bool(os.environ.get("HOSTS_FULL"))

_TABLE = runpy.run_path(str(ROOT / "scripts/foreshore_tools/backends.py"))["PLUGINS"]
BACKENDS = {backend.name: backend for backend in reversed(_TABLE)}
RUNNABLE_BACKENDS = [name for name, backend in BACKENDS.items() if backend.runs_here]


def attempt(*command, **options) -> subprocess.CompletedProcess:
    return subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)


def run(*command, **options) -> str:
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout


def tidy(*sources, flags, cwd):
    if "CLANG_TIDY" not in os.environ:
        pytest.skip("CLANG_TIDY is not set")
    # The filter keeps out the host's headers.
    options = ["--quiet", f"--config-file={ROOT}/.clang-tidy", "--header-filter=foreshore|nike"]
    warnings = ["-std=gnu11", "-Wall", "-Wextra", "-Wshadow"]
    run(os.environ["CLANG_TIDY"], *options, *sources, "--", *warnings, *flags, cwd=cwd)


def snapshot(directory: Path) -> dict[str, bytes]:
    paths = (path for path in directory.rglob("*") if path.is_file())
    return {path.relative_to(directory).as_posix(): path.read_bytes() for path in paths}


def vectors(name: str) -> dict:
    return json.loads((ROOT / "kat" / "vectors" / f"{name}.json").read_text())


def keys(party: dict) -> tuple[bytes, bytes]:
    """The public and the secret key of one side of an exchange in the vectors."""
    return bytes.fromhex(party["public_key"]), bytes(e % 256 for e in party["exponents"])


def hashed_secret(label: str, name: str, *parts: bytes) -> bytes:
    prefix = f"foreshore/{label}/v1/{name}\0".encode()
    return hashlib.shake_256(prefix + b"".join(parts)).digest(32)
