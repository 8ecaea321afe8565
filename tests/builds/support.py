"""What the tests of builds share."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import ziglang

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT / "scripts"))
from foreshore_tools.backends import BACKENDS  # noqa: E402

ZIG = Path(ziglang.__path__[0], "zig")
SURVEY = HERE / "survey.c"
CHEAP = "highctidh511"
DEFAULT = "dctidh2048p194"
ALL_SETS = sorted(path.stem for path in (ROOT / "params").glob("*.json"))
ALL_BACKENDS = [backend.name for backend in BACKENDS]
NATIVE = [backend.name for backend in BACKENDS if backend.runs_here]
STRICT = ("-std=c11", "-Wall", "-Wextra", "-Wshadow", "-Werror")
slow = pytest.mark.skipif(not os.environ.get("BUILDS_FULL"), reason="BUILDS_FULL is not set")


def attempt(*command, env=None, **options):
    environment = os.environ | {"MAKEFLAGS": ""} | {k: str(v) for k, v in (env or {}).items()}
    words = list(map(str, command))
    return subprocess.run(
        words, capture_output=True, text=True, env=environment, timeout=1500, **options
    )


def run(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout


def refusal(*command, **options):
    result = attempt(*command, **options)
    assert result.returncode != 0 and "Traceback" not in result.stderr
    return " ".join(result.stderr.split())


def known_answer(name):
    """A public key, a secret key and their shared curve, in hexadecimal."""
    vector = json.loads((ROOT / f"kat/vectors/{name}.json").read_text())["exchanges"][0]
    sk = bytes(exponent % 256 for exponent in vector["alice"]["exponents"])
    return vector["bob"]["public_key"], sk.hex(), vector["shared_curve"]


def check_survey(*program, sets=(CHEAP,), backends=NATIVE, batch=False, **options):
    """survey.c has just these sets and back ends, and all give the first set's known answer."""
    pk, sk, shared = known_answer(sets[0])
    listed, drawn, *answers = run(
        *program, sets[0], pk, sk, *["batch"] * batch, **options
    ).splitlines()
    assert sorted(listed.split()) == sorted(sets)
    assert drawn == "success"
    assert answers == [f"{backend} {shared}" for backend in backends]


def link_survey(library, compiler=("cc",), name="survey"):
    program = library.with_name(name)
    run(*compiler, *STRICT, f"-I{ROOT}/lib/include", SURVEY, library, "-o", program)
    return program


def make_static(checkout, build, *choices):
    """The command for an unoptimised library, which is quick to compile."""
    return "make", "-C", checkout, "static", f"BUILD={build}", "CFLAGS=-O0", *choices
