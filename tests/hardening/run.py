#!/usr/bin/env python3
"""Runs the hardening checks, each on the library and then on planted faults.

docs/assurance.md describes them, and lists the tools that they need."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from checks import faults, fuzzing, hosts, platforms, poison, scans, statistics, vector_ports
from checks.harness import ROOT, Failure, Workshop

QUICK = [
    scans.declassified,
    poison.valgrind,
    poison.compilers,
    poison.msan,
    scans.divisions,
    statistics.rounds,
    faults.failures,
    faults.overruns,
    faults.residue,
    scans.state,
    hosts.threads,
    hosts.stacks,
    hosts.forks,
    hosts.cplusplus,
    fuzzing.fuzz,
    platforms.cross,
    platforms.musl,
    platforms.old_cpus,
    platforms.mingw,
]
FULL = [*QUICK, statistics.dudect, vector_ports.neon, vector_ports.simd128]
CHECKS = {check.__name__.replace("_", "-"): check for check in FULL}


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="\n".join(f"{name:13} {check.__doc__}" for name, check in CHECKS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("checks", nargs="*", metavar="check", help="default: the whole tier")
    parser.add_argument("--full", action="store_true", help="the full tier, not the quick one")
    parser.add_argument("--skip", nargs="+", default=[], metavar="check", help="leave these out")
    parser.add_argument("--build", type=Path, default=ROOT / "build", help="the build directory")
    parser.add_argument("--fuzz-seconds", type=int, default=0, help="for each fuzz target")
    options = parser.parse_args()
    for unknown in {*options.checks, *options.skip} - set(CHECKS):
        parser.error(f"there is no check '{unknown}': see --help")

    tier = [name for name, check in CHECKS.items() if options.full or check in QUICK]
    shop = Workshop(options.build.resolve() / "hardening", options.full, options.fuzz_seconds)
    failed = []
    for name in (each for each in options.checks or tier if each not in options.skip):
        print(f"{name}: {CHECKS[name].__doc__}", flush=True)
        start = sum(os.times()[:4])
        try:
            CHECKS[name](shop)
            print(f"  passed, in {sum(os.times()[:4]) - start:.0f} s of CPU time", flush=True)
        except Failure as failure:
            print(f"  FAILED: {failure}", flush=True)
            failed.append(name)
    if failed:
        print(f"failed: {' '.join(failed)}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
