"""What fits in the hour that SUPERCOP gives each of its test programs."""

from math import sqrt
from typing import NamedTuple

from ..backends import PLUGINS, Backend
from ..params import ParameterSet


class Loops(NamedTuple):
    small: int
    big: int


DEFAULT_LOOPS = {"crypto_dh": Loops(64, 512), "crypto_kem": Loops(8, 64)}

# A program runs its loops, then 65 timing rounds that cannot be shortened.
_ACTIONS_PER_LOOP = 10
_TIMING_ACTIONS = {"crypto_dh": 260, "crypto_kem": 196}

# Half of the hour, since the estimate is rough and other machines are slower.
_SECONDS = 1800

# For the loops. SUPERCOP repeats them for every compiler line and back end, so they are kept short.
_LOOP_SECONDS = 20


def _degrees(s: ParameterSet) -> list[int]:
    """The degree that each step of a constant-time walk pays for."""
    if s.space == "per_prime":
        bounds = (max(-low, high) for low, high, _ in s.ranges)
        return [ell for ell, bound in zip(s.ells, bounds, strict=True) for _ in range(bound)]
    return [s.ells[b.start + b.size - 1] for b in s.batches for _ in range(b.max_weight)]


def seconds_per_action(s: ParameterSet, backend: Backend) -> float:
    """A fit to the mean of key generation and derivation on Zen 4, good to a factor of two."""
    products = sum(150 * sqrt(degree) for degree in _degrees(s)) + 60 * s.bits
    if s.space == "wombat":
        products *= 2  # its steps are few, and the search for a seed costs as much again
    return products * 50e-9 * (1 + (s.bits / 1024) ** 2) * backend.slowdown


def fit(s: ParameterSet, operation: str) -> tuple[list[Backend], Loops]:
    """The back ends that can finish, and the loops for the slowest back end of all."""
    default = DEFAULT_LOOPS[operation]
    slowest = max(seconds_per_action(s, backend) for backend in PLUGINS)
    affordable = int(_LOOP_SECONDS / slowest / _ACTIONS_PER_LOOP)
    big = max(1, min(default.big, affordable))
    actions = _TIMING_ACTIONS[operation] + big * _ACTIONS_PER_LOOP
    backends = [each for each in PLUGINS if actions * seconds_per_action(s, each) <= _SECONDS]
    return backends, Loops(max(1, big * default.small // default.big), big)
