"""Runs the cases of every tests/*/check_*.py."""

from __future__ import annotations

import argparse
import importlib
import multiprocessing
import os
import signal
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from multiprocessing.connection import Connection, wait

from . import ROOT, Case, MissingTool, Skip
from .build import Build


@dataclass(frozen=True)
class Result:
    verdict: str  # ok, skipped or FAILED
    detail: str = ""
    seconds: float = 0  # of processor time


def _attempt(case: Case, report: Connection) -> None:
    os.setpgrp()
    try:
        verdict, detail = "ok", case.function(*case.arguments) or ""
    except Skip as reason:
        required = isinstance(reason, MissingTool) and os.environ.get("CI")
        verdict, detail = "FAILED" if required else "skipped", str(reason)
    except Exception:
        verdict, detail = "FAILED", traceback.format_exc()
    report.send(Result(verdict, detail, sum(os.times()[:4])))


def _results(cases: list[Case], jobs: int, limit: float) -> Iterator[tuple[Case, Result]]:
    """A crash, a failed CHECK or an endless loop costs one case, and not the run."""
    context = multiprocessing.get_context("fork")
    waiting = sorted(cases, key=lambda case: -case.cost)
    running = {}
    try:
        while waiting or running:
            while waiting and len(running) < jobs:
                receiver, sender = context.Pipe(duplex=False)
                process = context.Process(target=_attempt, args=(waiting[0], sender))
                process.start()
                sender.close()
                running[receiver] = (waiting.pop(0), process, time.monotonic() + limit)
            for receiver in wait(list(running), timeout=1):
                case, process, _ = running.pop(receiver)
                try:
                    result = receiver.recv()
                except EOFError:
                    result = None
                process.join()
                yield case, result or Result("FAILED", f"crashed with status {process.exitcode}")
            for receiver, (case, process, deadline) in list(running.items()):
                if time.monotonic() > deadline:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.join()
                    del running[receiver]
                    yield case, Result("FAILED", f"still running after {limit:.0f} s")
    finally:
        for _, process, _ in running.values():
            os.killpg(process.pid, signal.SIGKILL)


def _discover(full: bool) -> Iterator[Case]:
    for path in sorted(ROOT.glob("tests/*/check_*.py")):
        yield from importlib.import_module(f"{path.parent.name}.{path.stem}").cases(full)


def _compile(build: Build) -> None:
    build.path()


def _show(case: Case, result: Result) -> None:
    detail = f": {result.detail}" if result.detail else ""
    print(f"{result.verdict:7} {result.seconds:5.1f} s  {case.name}{detail}", flush=True)


def main(discover: Callable[[bool], Iterator[Case]] = _discover) -> int:
    parser = argparse.ArgumentParser(prog=sys.argv[0], description=__doc__)
    parser.add_argument("prefixes", nargs="*", help="run only cases whose names start so")
    parser.add_argument("--all", action="store_true", help="every set on every back end")
    parser.add_argument("--list", action="store_true", help="name the cases, and run none")
    parser.add_argument("--jobs", "-j", type=int, default=2, help="cases at a time (2)")
    parser.add_argument("--timeout", type=float, help="seconds for a case (900; 7200 with --all)")
    options = parser.parse_args()
    if options.jobs < 1:
        parser.error("--jobs must be at least 1")
    if sys.flags.optimize:
        parser.error("Python is optimising, which would turn assertions off")
    limit = options.timeout or (7200 if options.all else 900)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))

    cases = list(discover(options.all))
    for prefix in options.prefixes:
        if not any(case.name.startswith(prefix) for case in cases):
            parser.error(f"no case starts with {prefix!r}: see --list")
    cases = [case for case in cases if case.name.startswith(tuple(options.prefixes) or "")]
    if options.list:
        print("\n".join(case.name for case in cases))
        return 0

    builds = dict.fromkeys(build for case in cases for build in case.builds)
    compiles = [Case(f"compile {build.name}", _compile, (build,)) for build in builds]
    unbuilt = {}
    for case, result in _results(compiles, options.jobs, limit):
        _show(case, result)
        if result.verdict != "ok":
            reason = result.detail if result.verdict == "skipped" else f"could not {case.name}"
            unbuilt[case.arguments[0]] = Result(result.verdict, reason)

    results = [
        (case, next(unbuilt[build] for build in case.builds if build in unbuilt))
        for case in cases
        if unbuilt.keys() & case.builds
    ]
    runnable = [case for case in cases if not unbuilt.keys() & case.builds]
    for case, result in _results(runnable, options.jobs, limit):
        _show(case, result)
        results.append((case, result))

    for case, result in results:
        if result.verdict != "ok":
            print(f"{result.verdict} {case.name}: {result.detail.strip().splitlines()[-1]:.200}")
    verdicts = [result.verdict for _, result in results]
    print(f"{verdicts.count('ok')} passed, {verdicts.count('FAILED')} failed")
    return int("FAILED" in verdicts or "ok" not in verdicts)
