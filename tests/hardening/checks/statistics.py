"""Two-sample tests of running time."""

from __future__ import annotations

from bisect import bisect_right
from collections import defaultdict
from itertools import combinations
from math import sqrt
from statistics import fmean, variance

from .harness import (
    DEFAULT_SET,
    RUNNABLE,
    SMALL_SETS,
    Build,
    Workshop,
    catch,
    note,
    require,
    run,
)

# Chance alone passes either limit less than once in a million tests.
T_LIMIT = 5.0
KOLMOGOROV_LIMIT = 2.7


def welch(a: list[float], b: list[float]) -> float:
    """|t|."""
    error = sqrt(variance(a) / len(a) + variance(b) / len(b))
    return abs(fmean(a) - fmean(b)) / max(error, 1e-9)


def kolmogorov(a: list[float], b: list[float]) -> float:
    """The greatest gap between the two distributions, scaled by the sample sizes."""
    a, b = sorted(a), sorted(b)
    gap = max(abs(bisect_right(a, x) / len(a) - bisect_right(b, x) / len(b)) for x in a + b)
    return gap * sqrt(len(a) * len(b) / (len(a) + len(b)))


def _compare_rounds(build: Build, samples: int, sets: list[str]) -> str:
    groups: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for line in run([build.program("rounds.c"), str(samples), *sets]).splitlines():
        name, call, edge, symbols, products = line.split()
        groups[f"rounds of {call} on {name}"][edge].append(float(symbols))
        groups[f"products of {call} on {name}"][edge].append(float(products))
    worst_t = worst_gap = 0.0
    for what, edges in groups.items():
        for a, b in combinations(edges.values(), 2):
            t, gap = welch(a, b), kolmogorov(a, b)
            require(
                t < T_LIMIT and gap < KOLMOGOROV_LIMIT,
                f"the {what} depend on the key: t = {t:.1f}, Kolmogorov {gap:.2f}",
            )
            worst_t, worst_gap = max(worst_t, t), max(worst_gap, gap)
        require(all(map(variance, edges.values())), f"the {what} never vary")
    require(groups, "nothing ran")
    return f"{samples} samples a key: |t| <= {worst_t:.1f}, Kolmogorov <= {worst_gap:.2f}"


def rounds(shop: Workshop) -> None:
    """Walks that retry take as many rounds and products for one extreme key as for another."""
    build = Build(shop, flags=("-O1", "-DFORESHORE_COUNT", *RUNNABLE))
    note(_compare_rounds(build, 2000 if shop.full else 400, SMALL_SETS))
    catch("no coin", "rounds .* depend on the key", _compare_rounds, build, 60, ["smalloayt"])


def _compare_times(build: Build, seconds: float, backend: str, targets: list[str]) -> list[str]:
    times: dict[str, tuple[list[float], list[float]]] = defaultdict(lambda: ([], []))
    for line in run([build.program("stopwatch.c"), str(seconds), backend, *targets]).splitlines():
        target, is_random, nanoseconds = line.split()
        times[target][int(is_random)].append(float(nanoseconds))
    results = []
    for target in targets:
        everything = sorted(times[target][0] + times[target][1])
        require(len(everything) >= 100, f"too few samples of {target}")
        # Noise only ever adds time, so the quickest samples say the most.
        limits = [everything[len(everything) * percent // 100 - 1] for percent in (50, 75, 90, 100)]
        cropped = [[[x for x in side if x <= limit] for side in times[target]] for limit in limits]
        t = max(welch(a, b) for a, b in cropped if min(len(a), len(b)) >= 20)
        results.append(f"{target} on {backend}: {len(everything)} samples, |t| = {t:.1f}")
        require(t < T_LIMIT, f"the time depends on the secret: {results[-1]}")
    return results


def dudect(shop: Workshop) -> None:
    """A fixed secret takes as long as random ones, on the real vector code."""
    build = Build(shop)
    fields = [f"field:{name}" for name in ("highctidh512", DEFAULT_SET, "dcsidh4096")]
    lanes = [f"lanes:{name}" for name in ("highctidh512", "highctidh1024", DEFAULT_SET)]
    for seconds, backend, targets in (
        (1, "fastest", fields + SMALL_SETS),
        (1, "avx2", fields),
        (5, "fastest", lanes),
        (5, "fma", lanes),
        (30, "fastest", [DEFAULT_SET]),
    ):
        for result in _compare_times(build, seconds, backend, targets):
            note(result)
    for fault, target in (
        ("skipped dummy isogeny", "smallwombat"),
        ("early exit on zero", fields[0]),
    ):
        catch(fault, "depends on the secret", _compare_times, build, 2, "ref", [target])
