"""What a tests/*/check_*.py module needs. Each defines `cases(full)`, which yields Cases;
`full` is true in `make test-all`. Only the standard library is used."""

from __future__ import annotations

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .build import Build

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("BUILD", "build") / "tests"
CC = tuple(shlex.split(os.environ.get("CC", "cc")))

sys.path.append(str(ROOT / "scripts"))  # for foreshore_tools.params


@dataclass(frozen=True)
class Case:
    """`function(*arguments)` runs in a process of its own, and passes if it returns. A string
    that it returns is shown beside its name."""

    name: str
    function: Callable[..., str | None]
    arguments: tuple[Any, ...] = ()
    builds: tuple[Build, ...] = ()  # compiled ahead, so that no job waits for another's compiler
    cost: float = 1  # rough seconds: the dearest start first


class Skip(Exception):
    """The case does not apply to this machine."""


class MissingTool(Skip):
    """The case needs something that is not installed. In CI that is a failure."""


def require_tool(name: str) -> None:
    if not shutil.which(name):
        raise MissingTool(f"{name} is not installed")


def run(*command: str | Path, **options: Any) -> str:
    """The output of a command, which must succeed."""
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options
    )
    if done.returncode:
        words = shlex.join(map(str, command))
        raise AssertionError(f"{words:.500} ended with {done.returncode}:\n{done.stdout[-4000:]}")
    return str(done.stdout)


def expect(actual: object, wanted: object, what: object = "") -> None:
    if actual != wanted:
        raise AssertionError(f"{what!s:.400}: got {actual!r:.600}, wanted {wanted!r:.600}")


@contextmanager
def must_fail(message: str) -> Iterator[None]:
    """For a check that is given a planted fault: it must fail, with this in its message.
    Run the same check without the fault beside it."""
    try:
        yield
    except AssertionError as failure:
        if message not in str(failure):
            raise
    else:
        raise AssertionError(f"the planted fault went unnoticed (expected: {message})")
