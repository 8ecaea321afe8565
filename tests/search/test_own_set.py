"""Follows docs/own-set.md in a copy of the checkout."""

import ctypes
import os
import re
import shutil
import subprocess

from foreshore_tools import ROOT, params

HOST = "void randombytes(unsigned char *out, unsigned long long size) { __builtin_trap(); }"


def copy_checkout(tree):
    """Leaves out the sets above 2048 bits, which take most of the generator's time."""
    large = {s.name for s in params.load_all() if s.bits > 2048}
    names = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT)
    for name in names.decode().splitlines():
        if large.isdisjoint(re.split("[/.]", name)):
            (tree / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(ROOT / name, tree / name, follow_symlinks=False)


def test_the_page(tmp_path):
    copy_checkout(tmp_path)
    script = "".join(re.findall(r"```sh\n(.*?)```", (ROOT / "docs/own-set.md").read_text(), re.S))
    quicker = os.environ | {"CFLAGS": "-O0"}  # to compile; the set is tiny
    done = subprocess.run(
        ["bash", "-ec", script], cwd=tmp_path, env=quicker, capture_output=True, text=True
    )
    print(done.stdout)
    assert done.returncode == 0, done.stderr
    assert re.search(r"^mine +derive.*\n(  .*\n)*?  ref +\d+\.\d ms", done.stdout, re.M), (
        "no benchmark figure"
    )
    for back_end in ("ref", "avx2", "fma", "avx512", "neon"):
        assert (tmp_path / "crypto_nike/mine" / back_end / "nike.c").is_file()

    # The directory of the last step makes an exchange.
    (tmp_path / "host.c").write_text(HOST)
    link = [
        "cc",
        "-shared",
        "-fPIC",
        "-Ibuild/mine",
        "build/mine/nike.c",
        "host.c",
        "-o",
        "mine.so",
    ]
    subprocess.run(link, cwd=tmp_path, check=True)
    plugin, mine = ctypes.CDLL(tmp_path / "mine.so"), params.load(tmp_path / "params/mine.json")
    sizes = (mine.public_key_bytes, mine.secret_key_bytes, 32)
    alice, bob = ([ctypes.create_string_buffer(size) for size in sizes] for _ in range(2))
    for seed, (pk, sk, _) in enumerate((alice, bob)):
        assert plugin.crypto_nike_keypair_derand(pk, sk, bytes([seed] * 32)) == 0
    for (_, sk, secret), (pk, _, _) in ((alice, bob), (bob, alice)):
        assert plugin.crypto_nike(secret, pk, sk) == 0
    assert alice[0].raw != bob[0].raw and alice[2].raw == bob[2].raw != bytes(32)
