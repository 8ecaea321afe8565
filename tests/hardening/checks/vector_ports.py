"""The vector back ends of other architectures: neon under QEMU, and simd128 under Node."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial

from .faults import look_for_residue
from .harness import (
    DEFAULT_SET,
    HERE,
    ROOT,
    SMALL_WALKS,
    Build,
    Workshop,
    must_catch,
    note,
    require,
    run,
)
from .platforms import STATIC, known_answers

QEMU = ("qemu-aarch64",)
NODE = ("node", "--no-warnings", str(ROOT / "tests/wasm/command.mjs"))


def _fields(full: bool) -> list[str]:
    """Those of the sets; then, in the full tier, every length, and otherwise every width of
    block and each level of Karatsuba. p + 1 has few, many, or nearly only factors of two."""
    pattern = re.compile(r"\.bits = (\d+),.*?\.two_adicity = (\d+),", re.DOTALL)
    headers = [path.read_text() for path in sorted(ROOT.glob("crypto_nike/*/set.h"))]
    real = {":".join(found) for text in headers for found in pattern.findall(text)}
    require(real, "no set was found")
    sizes = range(64, 9584, 108) if full else [*range(64, 3200, 224), 3500, 5000, 6200, 9584]
    others = {f"{bits}:{twos}" for bits in sizes for twos in (2, bits * 2 // 5, bits - 10)}
    return sorted(real | others)


def _digests(build: Build, runner: Sequence[str], kind: str, arguments: list[str]) -> set[str]:
    program = build.make("twin.exe", build.compile(HERE / "twin.c"))
    first, *lines = run([*runner, program, *arguments]).splitlines()
    require(first == kind, f"{build.compiler} built the kernels on the {first}")
    return set(lines)


def _agrees_with_twin(build: Build, runner: Sequence[str]) -> None:
    """`make test` holds the twin to GMP."""
    twin = Build(build.shop, flags=("-O2", "-DFORESHORE_EMULATE"))
    fields = _fields(build.shop.full)
    wanted = _digests(twin, [], "twin", fields)
    require(len(wanted) == len(fields), "the twin left out some fields")

    def compare(arguments: list[str], expected: set[str]) -> None:
        wrong = sorted(_digests(build, runner, "vectors", arguments) ^ expected)
        require(not wrong, f"differs from the twin: {wrong[:4]}")

    compare(fields, wanted)
    note(f"{build.compiler}: the twin's limbs on {len(fields)} fields")
    first = {line for line in wanted if line.split()[0] == fields[0]}
    compare(fields[:1], first)
    must_catch("dropped carry", "differs", partial(compare, ["planted", fields[0]], first))


def neon(shop: Workshop) -> None:
    """Under QEMU, neon gives its twin's limbs and the known answers, and leaves no residue."""
    gcc = Build(shop, "aarch64-linux-gnu-gcc", STATIC)
    _agrees_with_twin(gcc, QEMU)
    clang = ("--target=aarch64-linux-gnu", "-Wno-unused-command-line-argument", *STATIC)
    _agrees_with_twin(Build(shop, "clang", clang), QEMU)
    sets = [DEFAULT_SET]
    if shop.full:
        sets = sorted(path.stem for path in ROOT.glob("kat/vectors/*.json"))
    for name in sets:
        note(f"{name}: {known_answers(gcc, QEMU, [name], 'neon')}")
    note(look_for_residue(gcc, [f"{walks}:neon" for walks in SMALL_WALKS], QEMU))


def simd128(shop: Workshop) -> None:
    """Under Node, simd128 gives its twin's limbs."""
    _agrees_with_twin(Build(shop, "clang", ("--target=wasm32-wasi", "-O2", "-msimd128")), NODE)
