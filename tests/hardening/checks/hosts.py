"""What programs that embed the library do: threads, small stacks, fork and C++."""

from __future__ import annotations

from pathlib import Path

from .harness import (
    DEFAULT_SET,
    HERE,
    HIGHCTIDH_SAMPLER,
    RUNNABLE,
    SMALL_CALLS,
    SMALL_WALKS,
    Build,
    Workshop,
    catch,
    catch_in_code,
    note,
    run,
)


def in_threads(build: Build, stack_kib: int, calls: list[str]) -> str:
    output = run([build.program("threads.c", "-pthread"), str(stack_kib), *calls])
    return f"{len(output.split())} calls, in 8 threads each"


def threads(shop: Workshop) -> None:
    """ThreadSanitizer sees no race, in the first calls or on a shared context and peer."""
    build = Build(shop, flags=("-O1", "-g1", "-fsanitize=thread", *RUNNABLE))
    quick = ["smallwombat:all", HIGHCTIDH_SAMPLER, *(f"{walks}:ref" for walks in SMALL_WALKS)]
    note(in_threads(build, 2048, SMALL_CALLS if shop.full else quick))
    for fault, function in (
        ("lazy initialisation", "call_run"),
        ("write to a shared context", "checked_act"),
    ):
        catch(
            fault, rf"(?s)data race.*{function}", in_threads, build, 2048, ["smallwombat:walks:ref"]
        )


def stacks(shop: Workshop) -> None:
    """Threads with 128 KiB of stack are enough."""
    real = [f"{DEFAULT_SET}:walks:avx2"] if shop.full else []
    note(in_threads(Build(shop), 128, SMALL_CALLS + real))
    catch("huge frame", "exit status -11", in_threads, Build(shop), 128, [])


def _in_forks(build: Build, name: str) -> None:
    run([build.program("forks.c", "-pthread"), name])


def forks(shop: Workshop) -> None:
    """After fork(), inherited contexts work, and every process draws its own keys."""
    _in_forks(Build(shop), "highctidh511")
    catch("random state in the process", "drew the same key", _in_forks, Build(shop), "smallctidh")


def _from_cplusplus(build: Build, compiler: str, standard: str) -> None:
    flags = (f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror")
    arguments: list[str | Path] = [f"-I{build.root}/lib/include", HERE / "header.cpp"]
    arguments += build.library()
    run([Build(build.shop, compiler, flags).make("header.exe", *arguments)])


def cplusplus(shop: Workshop) -> None:
    """The header compiles without warnings as C++11 and C++20, and links."""
    _from_cplusplus(Build(shop), "g++", "c++11")
    _from_cplusplus(Build(shop), "clang++", "c++20")
    catch_in_code(
        'no extern "C"', "undefined reference", _from_cplusplus, Build(shop), "g++", "c++11"
    )
