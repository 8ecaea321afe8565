"""What programs that embed the library do: threads, small stacks, fork and C++."""

from __future__ import annotations

from pathlib import Path

from .harness import DEFAULT_SET, HERE, RUNNABLE, SMALL_CALLS, Build, Workshop, catching, note, run


def in_threads(build: Build, stack_kib: int, calls: list[str]) -> str:
    output = run([build.program("threads.c", "-pthread"), str(stack_kib), *calls])
    return f"{len(output.split())} calls, in 8 threads each"


def threads(shop: Workshop) -> None:
    """ThreadSanitizer sees no race, in the first calls or on a shared context and peer."""
    build = Build(shop, flags=("-O1", "-g1", "-fsanitize=thread", *RUNNABLE))
    note(in_threads(build, 2048, SMALL_CALLS))
    for fault, function in (
        ("lazy initialisation", "workspace_open"),
        ("write to a shared context", "checked_act"),
    ):
        with catching(fault, rf"(?s)data race.*{function}"):
            in_threads(build.planted, 2048, ["smallwombat:walks:ref"])


def stacks(shop: Workshop) -> None:
    """Threads with 128 KiB of stack are enough."""
    real = [f"{DEFAULT_SET}:walks:avx2"] if shop.full else []
    note(in_threads(Build(shop), 128, SMALL_CALLS + real))
    with catching("huge frame", "exit status -11"):
        in_threads(Build(shop).planted, 128, [])


def forks(shop: Workshop) -> None:
    """After fork(), inherited contexts work, and every process draws its own keys."""
    run([Build(shop).program("forks.c", "-pthread"), "highctidh511"])
    with catching("random state in the process", "drew the same key"):
        run([Build(shop).planted.program("forks.c", "-pthread"), "smallctidh"])


def _from_cplusplus(build: Build, compiler: str, standard: str) -> None:
    flags = (f"-std={standard}", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror")
    arguments: list[str | Path] = [f"-I{build.root}/lib/include", HERE / "header.cpp"]
    arguments += build.library()
    run([Build(build.shop, compiler, flags).make("header.exe", *arguments)])


def cplusplus(shop: Workshop) -> None:
    """The header compiles without warnings as C++11 and C++20, and links."""
    _from_cplusplus(Build(shop), "g++", "c++11")
    _from_cplusplus(Build(shop), "clang++", "c++20")
    with catching('no extern "C"', "undefined reference"):
        _from_cplusplus(Build(shop).planted, "g++", "c++11")
