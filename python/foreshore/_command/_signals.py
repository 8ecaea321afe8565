"""Stopping on a signal, with nothing left behind."""

import contextlib
import os
import signal
from collections.abc import Iterator
from typing import NoReturn

_STOPPING = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")

# Files to remove if we are stopped. A `finally` cannot promise that: the signal may land in it.
leftovers: set[str] = set()


class Stopped(BaseException):
    """Unwinds the stack, which restores the terminal."""


def _stop(number: int, _: object) -> NoReturn:
    for path in leftovers:
        with contextlib.suppress(OSError):
            os.unlink(path)
    raise Stopped(number)


def _ours() -> list[signal.Signals]:
    # Under nohup, or in the background, an ignored signal stays ignored.
    named = (number for number in signal.Signals if number.name in _STOPPING)
    return [number for number in named if signal.getsignal(number) != signal.SIG_IGN]


@contextlib.contextmanager
def stoppable() -> Iterator[None]:
    try:
        for number in _ours():
            signal.signal(number, _stop)
        yield
    except Stopped as stop:
        # Dying of the signal stops the computing threads, and a shell's loop around us.
        signal.signal(stop.args[0], signal.SIG_DFL)
        signal.raise_signal(stop.args[0])
        os._exit(128 + stop.args[0])
    finally:
        for number in _ours():
            signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def postponed() -> Iterator[None]:
    """A signal waits for the end of the block. A mask would not hold back other threads."""
    arrived: list[int] = []
    handlers = {n: signal.signal(n, lambda number, _: arrived.append(number)) for n in _ours()}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        if arrived:
            signal.raise_signal(arrived[0])
