"""Other processors and C libraries."""

from __future__ import annotations

import re
from collections.abc import Sequence

from . import vectors
from .harness import (
    DEFAULT_SET,
    ROOT,
    SMALL_CALLS,
    Build,
    Workshop,
    catch,
    catch_in_code,
    note,
    require,
    run,
)
from .hosts import in_threads

STATIC = ("-O2", "-static")
TARGETS = [
    ("aarch64-linux-gnu-gcc", "qemu-aarch64", "neon", "signed char"),
    ("arm-linux-gnueabihf-gcc", "qemu-arm", "ref", "64-bit size_t"),
    ("s390x-linux-gnu-gcc", "qemu-s390x", "ref", "little-endian load"),
]


def known_answers(build: Build, emulator: Sequence[str], sets: list[str], backend: str) -> str:
    """`backend` is the one that must be chosen, or empty."""
    cases = [vector for name in sets for vector in vectors.load(name, exchanges=1)]
    questions = "".join(f"{v.set_name} {v.pk.hex()} {v.sk.hex()}\n" for v in cases)
    answers = run([*emulator, build.program("answers.c")], questions).splitlines()
    for case, answer in zip(cases, answers, strict=True):
        status, shared, chosen = answer.split()
        wanted = ("0", case.shared.hex()) if case.shared else ("-1", "0" * len(shared))
        require((status, shared) == wanted, f"{case.set_name}: a wrong answer for {case.pk.hex()}")
        require(backend in ("", chosen), f"the back end is {chosen}, not {backend}")
    return f"{len(cases)} known answers"


def _transcript(build: Build, emulator: Sequence[str], arguments: list[str]) -> set[str]:
    return set(run([*emulator, build.program("transcript.c"), *arguments]).splitlines())


def _agrees_with_host(build: Build, emulator: Sequence[str], arguments: list[str]) -> str:
    """All back ends print the same lines, so a set of lines stands for any number of them."""
    ours, theirs = (
        _transcript(Build(build.shop), [], arguments),
        _transcript(build, emulator, arguments),
    )
    require(ours and ours == theirs, f"differs from this machine: {sorted(ours ^ theirs)[:2]}")
    return f"{len(ours)} results as on this machine"


def _check_port(build: Build, emulator: Sequence[str], backend: str) -> None:
    sets = ["highctidh511", *([DEFAULT_SET, "crads512"] if build.shop.full else [])]
    known = known_answers(build, emulator, sets, backend)
    note(
        f"{build.compiler}: {known}, {_agrees_with_host(build, emulator, ['fields', *SMALL_CALLS])}"
    )


def cross(shop: Workshop) -> None:
    """Known answers, every walk and every field on aarch64, 32-bit Arm and big-endian s390x."""
    for compiler, emulator, backend, fault in TARGETS:
        build = Build(shop, compiler, STATIC)
        _check_port(build, [emulator], backend)
        symptom = "differs from this machine|failed: "
        catch(fault, symptom, _agrees_with_host, build, [emulator], ["smallwombat:walks"])


def musl(shop: Workshop) -> None:
    """The same with musl, and in threads of its default stack size."""
    build = Build(shop, "musl-gcc", STATIC)
    _check_port(build, [], "")
    note(in_threads(build, 128, ["smallwombat:all"]))
    catch("huge frame", "exit status -11", in_threads, build, 128, [])


def old_cpus(shop: Workshop) -> None:
    """One binary picks ref without AVX2 or ADX, avx2 without FMA, and fma without IFMA."""
    build = Build(shop)
    for cpu, backend in (
        ("Nehalem", "ref"),
        ("Haswell", "ref"),
        ("Broadwell", "fma"),
        ("Broadwell,-fma", "avx2"),
    ):
        emulator = ["qemu-x86_64", "-cpu", cpu]
        known = known_answers(build, emulator, ["highctidh511"], backend)
        same = _agrees_with_host(build, emulator, ["fields", "smallwombat:walks"])
        note(f"{cpu} runs {backend}: {known}, {same}")
    symptom, oldest = "Illegal instruction|exit status -4", ["qemu-x86_64", "-cpu", "Nehalem"]
    catch("unchecked CPU", symptom, _agrees_with_host, build, oldest, ["smallwombat:walks"])


def _windows_library(build: Build) -> str:
    sources = [build.compile(path) for path in sorted(build.root.glob("lib/*.c"))]
    dll = build.make("foreshore.dll", "-shared", *sources, "-lbcrypt")
    listing = run(["x86_64-w64-mingw32-objdump", "-p", dll])
    exported = set(re.findall(r"^\t\[ *\d+\] (\w+)$", listing, re.MULTILINE))
    header = (build.root / "lib/include/foreshore.h").read_text()
    declared = set(re.findall(r"^FORESHORE_API [^(]*?(\w+)\(", header, re.MULTILINE))
    require(declared and exported == declared, f"wrong exports: {sorted(exported ^ declared)}")
    demo = build.compile(ROOT / "examples/demo.c")
    build.make("demo.exe", demo, dll)
    return f"a DLL with {len(exported)} exports, and the demo linked to it"


def mingw(shop: Workshop) -> None:
    """MinGW builds a DLL that exports exactly the header's functions."""
    build = Build(shop, "x86_64-w64-mingw32-gcc", ("-DFORESHORE_BUILD_SHARED",))
    note(_windows_library(build.unoptimised))
    catch_in_code("no dllexport", "wrong exports", _windows_library, build)
