"""Runs on a Dask cluster."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from importlib import import_module

from joblib import parallel_config

from . import SearchError, runs


def use(stack: ExitStack, address: str, note: Callable[[str], None]) -> None:
    """Sends joblib's tasks to the scheduler at `address`, until `stack` closes."""
    try:
        from distributed import Client

        client = stack.enter_context(Client(address))
    except (ImportError, OSError, ValueError) as error:
        raise SearchError(f"--dask {address}: {error}") from None

    if not client.nthreads():
        note("waiting for a worker")
        client.submit(int).result()  # a task, so that an adaptive cluster starts one

    # A task that either of these cannot unpickle never ends.
    for who, run in (("the scheduler", client.run_on_scheduler), ("a worker", client.run)):
        try:
            run(import_module, runs.__name__)
        except ImportError as error:
            raise SearchError(
                f"--dask {address}: {who} cannot load the search ({error}): start it in a "
                "checkout with PYTHONPATH=scripts, after installing scripts/requirements.txt"
            ) from None
    stack.enter_context(parallel_config(backend="dask", n_jobs=-1))
