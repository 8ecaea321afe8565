"""The installed module: where it goes, and what it shows."""

import subprocess
from pathlib import Path

from support import BUILD, ROOT, SETS


def test_install_goes_where_openssl_looks(release):
    stage = release.directory
    make = ["make", "install-provider", f"DESTDIR={stage}", f"OPENSSL={release.program}"]
    subprocess.run(make, cwd=ROOT, check=True)
    modules = Path(subprocess.check_output([release.program, "info", "-modulesdir"], text=True))
    installed = stage / str(modules).strip().lstrip("/") / "foreshore.so"
    assert installed.read_bytes() == (BUILD / "foreshore.so").read_bytes()


def test_only_the_entry_point_is_exported():
    symbols = subprocess.check_output(["nm", "-Dj", "--defined-only", BUILD / "foreshore.so"])
    assert symbols.split() == [b"OSSL_provider_init"]


def test_listings(release):
    assert b"status: active" in release("list -providers").partition(b"foreshore")[2]
    names = SETS + [f"x25519_{name}" for name in SETS]
    for listing in ["key-exchange", "kem"]:
        lines = release(f"list -{listing}-algorithms").decode().splitlines()
        words = {word for line in lines if "@ foreshore" in line for word in line.split()}
        assert set(names) <= {word.rstrip(",") for word in words}
