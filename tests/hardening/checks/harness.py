"""Builds the library in many ways, and runs programs against it."""

from __future__ import annotations

import hashlib
import os
import re
import resource
import shlex
import shutil
import subprocess
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

from . import plants

HERE = Path(__file__).resolve().parents[1]
ROOT = HERE.parents[1]
SMALL_SETS = sorted(path.stem for path in (HERE / "sets").glob("*.json"))
DEFAULT_SET = "dctidh2048p194"
TIMEOUT_SECONDS = 3600
EVERY_FAULT = "*"

# Flags that save compiling what this CPU cannot run.
RUNNABLE = () if "avx512ifma" in Path("/proc/cpuinfo").read_text() else ("-DFORESHORE_NO_AVX512",)

# Every walk; and with that every call, on a set with a seed and on one without.
SMALL_WALKS = [f"{name}:walks" for name in SMALL_SETS]
SMALL_CALLS = [
    f"{name}:{'all' if name in ('smallwombat', 'smallmcr') else 'walks'}" for name in SMALL_SETS
]
# highctidh's sampler serves its own sets alone, and no back end has a part in it.
HIGHCTIDH_SAMPLER = "highctidh511:stream:ref"
SMALL_CALLS.append(HIGHCTIDH_SAMPLER)


class Failure(Exception):
    """A check did not pass."""


def require(condition: object, message: str) -> None:
    if not condition:
        raise Failure(message)


def note(message: str) -> None:
    print(f"  {message}", flush=True)


def run(command: Sequence[str | Path], stdin: str = "", output: str = "stdout") -> str:
    """What the command wrote to "stdout" or "stderr". It must succeed."""
    words = [str(word) for word in command]
    require(shutil.which(words[0]), f"{words[0]} is not installed: see docs/assurance.md")
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    try:
        done = subprocess.run(
            words,
            input=stdin,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=TIMEOUT_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"{shlex.join(words)}\ntimed out") from None
    errors = done.stderr[-12000:]
    require(done.returncode == 0, f"{shlex.join(words)}\nexit status {done.returncode}\n{errors}")
    return done.stdout if output == "stdout" else done.stderr


def must_catch(fault: str, symptom: str, check: Callable[[], object]) -> None:
    """The check must fail, with a message that matches `symptom`."""
    try:
        check()
    except Failure as failure:
        require(re.search(symptom, str(failure)), f"planted '{fault}', but got: {failure}")
        note(f"caught: {fault}")
    else:
        raise Failure(f"the planted fault '{fault}' went unnoticed")


def _must_pass(fault: str, check: Callable[[], object]) -> None:
    try:
        check()
    except Failure as failure:
        raise Failure(f"the check for '{fault}' fails without it too: {failure}") from None


_sound_twins: set[str] = set()


def catch(
    fault: str, symptom: str, check: Callable[..., object], build: Build, *arguments: object
) -> None:
    """check(build, *arguments) must fail while the fault is switched on, and pass, on the same
    program, while it is off."""
    trial = partial(check, build.planted, *arguments)
    os.environ["PLANT"] = str(plants.number(fault))
    try:
        must_catch(fault, symptom, trial)
    finally:
        del os.environ["PLANT"]
    if repr(trial) not in _sound_twins:
        _must_pass(fault, trial)
        _sound_twins.add(repr(trial))


def catch_in_code(
    fault: str, symptom: str, check: Callable[..., object], build: Build, *arguments: object
) -> None:
    """The same for a check that reads the code: its twin is a build with the same flags."""
    twin = build.unoptimised
    _must_pass(fault, partial(check, twin, *arguments))
    must_catch(fault, symptom, partial(check, replace(twin, faults=fault), *arguments))


def library_sources(root: Path) -> dict[str, str]:
    patterns = ("lib/**/*.[ch]", "crypto_nike/common/**/*.[ch]", "crypto_nike/*/set.h")
    paths = sorted(path for pattern in patterns for path in root.glob(pattern))
    return {path.relative_to(root).as_posix(): path.read_text() for path in paths}


@dataclass(frozen=True)
class Workshop:
    """Where builds go, and how much to check."""

    directory: Path
    full: bool
    fuzz_seconds: int

    @cached_property
    def output(self) -> Path:
        """A directory for these very sources and headers, so that nothing in it can be stale."""
        headers = (path.read_text() for path in sorted(HERE.rglob("*.h")))
        texts = [*library_sources(ROOT).values(), *headers]
        current = self.directory / f"sources-{_digest(texts)}"
        for old in set(self.directory.glob("sources-*")) - {current}:
            shutil.rmtree(old)
        current.mkdir(parents=True, exist_ok=True)
        return current


@cache
def _planted_root(shop: Workshop, faults: str) -> Path:
    sources = library_sources(ROOT)
    sources = plants.sow_all(sources) if faults == EVERY_FAULT else plants.sow_one(sources, faults)
    root = shop.output / f"planted-{_digest(list(sources.values()))}"
    for name, text in sources.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


def _digest(texts: Sequence[str]) -> str:
    return hashlib.sha256("\0".join(texts).encode()).hexdigest()[:12]


@dataclass(frozen=True)
class Build:
    """One way to compile. `rewrite` edits the library's assembly."""

    shop: Workshop
    compiler: str = "gcc"
    flags: tuple[str, ...] = ("-O2",)
    faults: str = ""  # the name of one, or EVERY_FAULT
    rewrite: Callable[[str], str] | None = None

    @property
    def unoptimised(self) -> Build:
        """It compiles quickly, and no fault is compiled away."""
        return replace(self, flags=(*self.flags, "-O0"))

    @property
    def planted(self) -> Build:
        return replace(self.unoptimised, faults=EVERY_FAULT)

    @property
    def root(self) -> Path:
        return _planted_root(self.shop, self.faults) if self.faults else ROOT

    def make(self, name: str, *arguments: str | Path) -> Path:
        """Runs the compiler, unless its output is there already."""
        command = [self.compiler, *self.flags, *map(str, arguments)]
        inputs = [path.read_text("latin-1") for path in arguments if isinstance(path, Path)]
        target = self.shop.output / f"{_digest(command + inputs)}-{name}"
        if not target.exists():
            unfinished = target.with_name(f"partial-{target.name}")
            run([*command, "-o", unfinished])
            unfinished.rename(target)
        return target

    def compile(self, source: Path, stage: str = "-c") -> Path:
        checks: list[str | Path] = ["-Wall", "-Wextra", "-Werror"]
        if self.faults:
            checks = ["-w"]
        if self.faults == EVERY_FAULT:
            checks += ["-include", self.root / "plant.h"]
        name = source.stem + (".s" if stage == "-S" else ".o")
        includes = (f"-I{self.root}", f"-I{self.root}/lib/include")
        return self.make(name, "-std=c11", "-D_DEFAULT_SOURCE", *checks, *includes, stage, source)

    def library(self) -> list[Path]:
        system = self.compile(self.root / "lib/system.c")
        if not self.rewrite:
            return [self.compile(HERE / "library.c"), system]
        assembly = self.compile(HERE / "library.c", "-S")
        rewritten = assembly.with_suffix(".rewritten.s")
        rewritten.write_text(self.rewrite(assembly.read_text()))
        return [self.make("library.o", "-w", "-g0", "-c", rewritten), system]

    def program(self, source: str, *link: str | Path) -> Path:
        objects = [self.compile(HERE / name) for name in (source, "fixture.c")]
        return self.make(f"{Path(source).stem}.exe", *objects, *self.library(), *link)
