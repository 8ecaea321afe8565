"""Secrets marked as uninitialised, under Valgrind and MemorySanitizer."""

from __future__ import annotations

import os
import platform
import re
from collections import Counter
from dataclasses import replace

from .harness import (
    DEFAULT_SET,
    HIGHCTIDH_SAMPLER,
    RUNNABLE,
    SMALL_CALLS,
    SMALL_WALKS,
    Build,
    Workshop,
    catch,
    note,
    require,
    run,
)

IS_X86 = platform.machine() == "x86_64"
DIVISION = re.compile(r"^\s*i?div([bwlq])\s+([^#\n]+).*$", re.MULTILINE)
DIVIDEND = {"b": "%al", "w": "%ax", "l": "%eax", "q": "%rax"}


def expose_divisions(assembly: str) -> str:
    """Valgrind lets a secret into a division, so we branch on both operands first. A division
    destroys the flags anyway."""

    def guard(match: re.Match[str]) -> str:
        size, divisor = match.groups()
        tests = (f"\tcmp{size} $1, {x}\n\tjl 9f\n\tnop\n9:\n" for x in (DIVIDEND[size], divisor))
        return "".join(tests) + match[0]

    guarded, count = DIVISION.subn(guard, assembly)
    everything = re.findall(r"^\s*[vfi]?(?:div|sqrt)\w*\s", assembly, re.MULTILINE)
    require(0 < count == len(everything), "a kind of division that cannot be watched")
    return guarded


def _valgrind_builds(shop: Workshop, compiler: str, level: str) -> tuple[Build, Build]:
    """For ref, avx2 and fma as they are released, and for the C twins of the vector kernels."""
    # Valgrind 3.19 cannot read all of DWARF 5.
    flags = (level, "-gdwarf-4", "-g1", "-DFORESHORE_VALGRIND")
    build = Build(shop, compiler, rewrite=expose_divisions if IS_X86 else None)
    return (
        replace(build, flags=(*flags, "-DFORESHORE_NO_AVX512")),
        replace(build, flags=(*flags, "-DFORESHORE_EMULATE")),
    )


def _tally(output: str) -> str:
    require(output, "nothing ran")
    return ", ".join(f"{n} {kind}" for kind, n in sorted(Counter(output.splitlines()).items()))


def _under_valgrind(build: Build, *arguments: str) -> str:
    options = ("-q", "--error-exitcode=1", "--exit-on-first-error=yes")
    return _tally(run(["valgrind", *options, build.program("poison.c"), *arguments]))


def valgrind(shop: Workshop) -> None:
    """No branch, address or division depends on a secret, with $CC at -O2."""
    native, emulated = _valgrind_builds(shop, os.environ.get("CC", "cc"), "-O2")
    note(_under_valgrind(native, "fields", *SMALL_CALLS))
    # Back ends share the walks' machine code, and the run above had every walk in fma's lanes.
    walks = SMALL_WALKS if shop.full or not IS_X86 else ["smallmcr:walks", "smallwombat:walks"]
    note(_under_valgrind(emulated, "fields", *(f"{each}:avx512" for each in walks)))
    # At these sizes, simd128 alone has the narrow kernels, whose twin is also neon's.
    note(_under_valgrind(emulated, "smallmcr:walks:simd128", "smallwombat:walks:simd128"))
    faults = [
        ("branch in a scalar move", "scalar_cmov", native, "smallmcr:walks:ref"),
        ("branch in the sampler", "batch_unrank", native, "smallctidh:walks:ref"),
        ("branch in highctidh's sampler", "highctidh_apply_signs", native, HIGHCTIDH_SAMPLER),
        ("secret address", "prime_hide", native, "smallctidh:walks:ref"),
        ("declassified key", "was declassified", native, "smallmcr:walks:ref"),
        ("branch in an IFMA move", "ifma_cmov", emulated, "smallmcr:walks:avx512"),
        ("branch in a narrow move", "narrow_cmov", emulated, "smallmcr:walks:simd128"),
        ("branch in a narrow sum", "narrow_add", emulated, "smallmcr:walks:simd128"),
    ]
    if IS_X86:
        faults += [("secret dividend", "round_coin", native, "smallmcr:walks:ref")]
        faults += [("branch in the FMA lanes", "fma_add", native, "smallmcr:walks:fma")]
    if shop.full:
        faults += [("branch in a narrow move", "narrow_cmov", native, "fields")]
        faults += [("branch in a long IFMA sum", "ifma_long_add", emulated, "fields")]
    for fault, symptom, build, argument in faults:
        catch(fault, symptom, _under_valgrind, build, argument)
    if shop.full:
        note(f"{DEFAULT_SET}: " + _under_valgrind(native, f"{DEFAULT_SET}:walks:avx2"))


def compilers(shop: Workshop) -> None:
    """The same with GCC and Clang at -O1, -O2, -O3 and -Os. Quick: Clang at -O3."""
    matrix = [(cc, level) for cc in ("clang", "gcc") for level in ("-O3", "-Os", "-O2", "-O1")]
    for compiler, level in matrix if shop.full else matrix[:1]:
        native, emulated = _valgrind_builds(shop, compiler, level)
        walks = _under_valgrind(native, "fields", *SMALL_CALLS)
        # Back ends share the walks' machine code, so one walk is enough beside the kernels.
        note(
            f"{compiler} {level}: {walks}, {_under_valgrind(emulated, 'fields', 'smallmcr:walks')}"
        )
    native = _valgrind_builds(shop, "clang", "-O0")[0]
    catch("secret divisor", r"at .*: velu ", _under_valgrind, native, "smallctidh:walks:ref")


def _under_msan(build: Build, *arguments: str) -> str:
    return _tally(run([build.program("poison.c"), *arguments]))


def msan(shop: Workshop) -> None:
    """The same under MemorySanitizer, which runs the real AVX-512 code and real sets."""
    build = Build(shop, "clang", ("-O2", "-g1", "-fsanitize=memory", "-DFORESHORE_MSAN", *RUNNABLE))
    real = ["highctidh511"]
    if shop.full or not RUNNABLE:
        real += [DEFAULT_SET]
    if shop.full:
        real += ["dctidh2048p194df", "csidh512df", "csidh512mcr", "csidh512oayt", "crads512"]
    fastest = run([build.program("poison.c"), "smallmcr:walks"]).split()[1]
    calls = [*SMALL_CALLS, *(f"{name}:walks:{fastest}" for name in real)]
    note(_under_msan(build, "fields", *calls))
    faults = [("secret address", "prime_hide")]
    if fastest == "avx512":
        faults += [("branch in an IFMA move", "ifma_cmov"), ("branch in the lanes", "lanes_add")]
    for fault, symptom in faults:
        report = rf"use-of-uninitialized-value\n.* in {symptom}"
        catch(fault, report, _under_msan, build, f"smallctidh:walks:{fastest}")
