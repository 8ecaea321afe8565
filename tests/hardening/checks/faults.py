"""Failing hooks, and what calls leave in memory."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import product

from .harness import DEFAULT_SET, SMALL_CALLS, Build, Workshop, catch, note, require, run

STACK_LIMIT = 64 << 10


def _fail_hooks(build: Build, calls: list[str]) -> Counter[str]:
    wrap = "-Wl,--wrap=malloc,--wrap=free,--wrap=getrandom"
    return Counter(run([build.program("failures.c", wrap), *calls]).split())


def failures(shop: Workshop) -> None:
    """A failed allocation or random source gives its error code, zeroed outputs and no leak."""
    failed = _fail_hooks(Build(shop), SMALL_CALLS)
    require(failed["allocation"] and failed["draw"], "nothing was made to fail")
    note(f"{failed['allocation']} allocations and {failed['draw']} draws failed")
    for fault, symptom in (
        ("leaked workspace", "leaked memory"),
        ("output left after a failure", "not zero"),
        ("ignored random failure", "returned 0, not -4"),
    ):
        catch(fault, symptom, _fail_hooks, Build(shop), ["smallwombat:all:ref"])


def _overrun(build: Build, calls: list[str]) -> int:
    return len(run([build.program("overruns.c"), *calls]).split())


def overruns(shop: Workshop) -> None:
    """A call that runs out of workspace fails, with zeroed outputs and nothing written past it."""
    count = _overrun(Build(shop), SMALL_CALLS)
    require(count, "nothing ran out")
    note(f"{count} calls ran out")
    catch("unchecked arena", "past the workspace", _overrun, Build(shop), ["smallwombat:walks:ref"])


def look_for_residue(
    build: Build, calls: list[str], emulator: Sequence[str] = (), *, small: bool = True
) -> str:
    # Lazy binding would save the registers on the stack in the first run alone.
    output = run([*emulator, build.program("residue.c", "-Wl,-z,now"), *calls])
    rows = [line.split() for line in output.splitlines()]
    walk, field = (max(int(row[1]) for row in rows if row[0] == kind) for kind in ("call", "field"))
    wiped, deepest = min(int(row[2]) for row in rows), max(int(row[2]) for row in rows)
    # A small set's walk above the deepest kernel stands for the sets that are too slow to run here.
    # A real set's walk has its kernel's frames already.
    needed = walk + field if small else walk
    require(needed <= wiped, f"walks take {walk} bytes, fields {field}; {wiped} are wiped")
    require(deepest <= STACK_LIMIT, f"a call used {deepest} bytes of stack")
    return f"stack: walks {walk} bytes, fields {field}, wiped {wiped}, in all {deepest}"


def residue(shop: Workshop) -> None:
    """No secret stays on the stack or in released memory, and a call takes at most 64 KiB."""
    quick = [("gcc", "-O2"), ("gcc", "-O0"), ("clang", "-O0")]
    matrix = product(("gcc", "clang"), ("-O2", "-O3", "-Os", "-O1", "-Og", "-O0"))
    for compiler, level in matrix if shop.full else quick:
        build = Build(shop, compiler, (level,))
        note(f"{compiler} {level}: {look_for_residue(build, SMALL_CALLS)}")
    if shop.full:
        for calls in (f"{DEFAULT_SET}:walks", "ctidh4096:walks:avx2"):
            note(f"{calls}: {look_for_residue(Build(shop), [calls], small=False)}")
    for fault, symptom in (
        ("half-wiped workspace", "not wiped"),
        ("unwiped stack", "left a secret"),
        ("frame below the wipe", "left a secret"),
    ):
        catch(fault, symptom, look_for_residue, Build(shop), ["smallwombat:walks:ref"])
