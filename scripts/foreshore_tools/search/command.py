"""Finds the WOMBats of a dCTIDH set, and writes its file for params/. See docs/search.md."""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from joblib import parallel_config

from .. import ROOT, params
from . import SearchError, cluster, output, primes
from .model import COUNTS, Model
from .problem import Configuration, Problem
from .runs import Runs

MAX_KEY_BITS = 2000  # 3^MAX_PRIMES is less


def _within(kind: Callable[[str], float], low: int, high: int) -> Callable[[str], float]:
    def number(text: str) -> float:
        value = kind(text)
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"{text} is not from {low} to {high}")
        return value

    return number


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="scripts/search", description=__doc__, allow_abbrev=False)
    add, count = parser.add_argument, _within(int, 1, 10**9)
    add("name", help="of the new set")
    field = parser.add_mutually_exclusive_group(required=True).add_argument
    field("--prime", metavar="P", help="a decimal or 0x number, a set's name, or a set's file")
    field("--bits", type=int, help="find a prime of this size")
    add(
        "--key-bits",
        type=_within(float, 1, MAX_KEY_BITS),
        required=True,
        metavar="K",
        help="have at least 2^K keys",
    )
    add("--smallest-ell", type=count, default=3, metavar="L", help="use no smaller prime in a key")
    add("--dummy-free", action="store_true", help="fix every batch's weight")
    add("--seed", type=int, default=0, help="default %(default)s")
    add("--runs", type=_within(int, 1, 10**6), default=16, help="default %(default)s")
    add("--steps", type=count, default=100_000, help="in each run; default %(default)s")
    where = parser.add_mutually_exclusive_group().add_argument
    where("--jobs", type=count, default=-1, help="processes; default one for each core")
    where("--dask", metavar="ADDRESS", help="use the cluster of this Dask scheduler")
    add("--state", type=Path, default=ROOT / "build/search", metavar="DIR", help="for resuming")
    add("--output", type=Path, metavar="FILE", help="default params/NAME.json")
    return parser


def _prime(text: str) -> tuple[int, params.ParameterSet | None]:
    """The prime, and the set that it was taken from."""
    digits = re.sub(r"[\s_\\]", "", text).lower()  # long numbers come wrapped
    if re.fullmatch("0x[0-9a-f]+|[0-9]+", digits):
        if len(digits) > 4000:
            raise SearchError("--prime has over 4000 digits")
        return int(digits, 16 if "x" in digits else 10), None
    for path in (text, ROOT / "params" / f"{digits}.json"):
        if os.path.isfile(path):
            like = params.load(Path(path))
            return like.p, like
    raise SearchError(
        f"--prime {text!r:.40} is not a decimal number, a 0x number, a set's name or a file"
    )


def _note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _search(problem: Problem, options: argparse.Namespace) -> Configuration:
    model, began = Model(problem), time.monotonic()
    runs = Runs(problem, options.seed, options.runs, options.steps, options.state)
    results = [(model.total(found), found) for found in runs.saved]
    if results:
        _note(f"resuming after {len(results)} of {options.runs} runs")
    with ExitStack() as stack:
        if options.dask:
            cluster.use(stack, options.dask, _note)
        else:
            stack.enter_context(parallel_config(n_jobs=options.jobs))
        _note(f"searching {len(problem.ells) - problem.first} primes")
        for found in runs.remaining():
            results.append((model.total(found), found))
            _note(
                f"run {len(results)}/{options.runs}: cost {results[-1][0]:,.0f}, "
                f"best {min(results)[0]:,.0f}, {time.monotonic() - began:.0f} s"
            )
    return min(results)[1]


def _source(options: argparse.Namespace, like: params.ParameterSet | None) -> str:
    field = f"--bits {options.bits}" if options.prime is None else "--prime P"
    return (
        f"scripts/search {options.name} {f'--prime {like.name}' if like else field} "
        f"--key-bits {options.key_bits:g} --smallest-ell {options.smallest_ell} "
        f"{'--dummy-free ' * options.dummy_free}"
        f"--seed {options.seed} --runs {options.runs} --steps {options.steps}; no outside review"
    )


def _summary(made: params.ParameterSet) -> str:
    problem, configuration = primes.problem_of_set(made)
    walk, validation = Model(problem, charged=COUNTS).cost(configuration)
    return (
        f"{made.name}: p of {made.bits} bits, 2^{problem.space_bits(configuration):.2f} keys, "
        f"{len(configuration)} batches, {sum(weight for *_, weight in configuration)} isogenies\n"
        f"derive: cost {Model(problem).total(configuration):,.0f}; multiplications and squarings: "
        f"{walk:,.0f} to walk, {validation:,.0f} to validate\n"
        f"key generation: {output.mean_seeds(made.torsion_ells):.1f} seeds on average"
    )


def _make(options: argparse.Namespace) -> None:
    options.name = params.word(options.name, "the name")
    path = options.output or ROOT / "params" / f"{options.name}.json"
    if os.path.lexists(path):
        raise SearchError(f"{path} exists, and keys may depend on it: choose another name")
    if not path.parent.is_dir():
        raise SearchError(f"{path.parent} is not a directory")

    p, like = (None, None) if options.prime is None else _prime(options.prime)
    request = (options.key_bits, options.smallest_ell, not options.dummy_free)
    if p is None:
        problem = primes.problem_of_size(options.bits, *request)
    else:
        problem = primes.problem_of_prime(p, *request)
    problem.check()

    best = _search(problem, options)
    spec = output.specification(options.name, problem, best, p, like, _source(options, like))
    with path.open("x") as file:
        file.write(output.text(spec))
    print(f"{_summary(params.parse(spec))}\nwrote {path}")


def main() -> int:
    try:
        _make(_parser().parse_args())
    except (SearchError, params.ParameterError, OSError) as error:
        _note(f"search: {error}")
        return 1
    except KeyboardInterrupt:
        _note("search: interrupted; the same command resumes it")
        return 130
    return 0
