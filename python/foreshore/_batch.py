"""Spreading a batch over the cores."""

import contextlib
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

# The library's vector code takes eight keys at a time. A larger chunk would gain nothing,
# balance worse, and make Ctrl-C wait longer.
LANES = 8

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def start_chunks(
    work: Callable[[Sequence[_Item]], _Result], items: Sequence[_Item], threads: int | None
) -> Iterator[list[tuple[Sequence[_Item], Future[_Result]]]]:
    """Each chunk of items with its work(), in order. Leaving drops the chunks not yet begun."""
    if threads is None:
        threads = _cores()
    if threads < 1:
        raise ValueError("threads must be at least 1")
    # With too few items to fill the lanes on every core, busy cores matter more.
    size = max(1, min(LANES, -(-len(items) // threads)))
    chunks = [items[start : start + size] for start in range(0, len(items), size)]
    pool = ThreadPoolExecutor(threads)
    try:
        yield [(chunk, pool.submit(work, chunk)) for chunk in chunks]
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_chunks(
    work: Callable[[Sequence[_Item]], list[_Result]], items: Sequence[_Item], threads: int | None
) -> list[_Result]:
    """work() on every chunk of items, joined in order."""
    with start_chunks(work, items, threads) as started:
        return [result for _, outcome in started for result in outcome.result()]
