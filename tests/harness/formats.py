"""The bytes of keys and secrets, and seed expansion, written apart from the C code."""

from __future__ import annotations

import hashlib
import itertools
from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from foreshore_tools.params import Batch, ParameterSet


def pack(exponents: Iterable[int]) -> bytes:
    return bytes(e & 0xFF for e in exponents)


def unpack(secret_key: bytes) -> list[int]:
    return list(memoryview(secret_key).cast("b"))


def encode_curve(s: ParameterSet, a: int) -> bytes:
    return ((a << s.log2_r) % s.p).to_bytes(s.field_bytes, "little")


def decode_curve(s: ParameterSet, data: bytes) -> int:
    return int.from_bytes(data[: s.field_bytes], "little") * pow(2, -s.log2_r, s.p) % s.p


def encode_public(s: ParameterSet, a: int, seed: int = 0) -> bytes:
    return encode_curve(s, a) + seed.to_bytes(s.seed_bytes, "little")


def _shake(purpose: str, s: ParameterSet, data: bytes, size: int = 32) -> bytes:
    return hashlib.shake_256(f"foreshore/{purpose}/v1/{s.name}\0".encode() + data).digest(size)


def shared_secret(s: ParameterSet, curve: bytes) -> bytes:
    return _shake("nike", s, curve)


def kem_secret(s: ParameterSet, curve: bytes, ciphertext: bytes, recipient: bytes) -> bytes:
    return _shake("kem", s, curve + ciphertext + recipient)


def in_key_space(s: ParameterSet, exponents: Sequence[int]) -> bool:
    """The key of all zeros is left out."""
    if not any(exponents):
        return False
    if s.ranges:
        allowed = (range(low, high + 1, step) for low, high, step in s.ranges)
        return all(e in values for e, values in zip(exponents, allowed, strict=True))
    rest = list(exponents)
    for batch in s.batches:
        span = slice(batch.start, batch.start + batch.size)
        if not batch.min_weight <= sum(map(abs, rest[span])) <= batch.max_weight:
            return False
        if s.space == "wombat" and max(map(abs, rest[span])) > 1:
            return False
        rest[span] = [0] * batch.size
    return not any(rest)


def exponents_in_order(s: ParameterSet, batch: Batch) -> list[int]:
    """0, 1, -1, 2, -2, ..."""
    most = min(batch.max_weight, 1) if s.space == "wombat" else batch.max_weight
    return [0, *(e for size in range(1, most + 1) for e in (size, -size))]


def batch_keys(s: ParameterSet, batch: Batch) -> list[tuple[int, ...]]:
    """By brute force, in the order of their ranks."""
    vectors = itertools.product(exponents_in_order(s, batch), repeat=batch.size)
    return [v for v in vectors if batch.min_weight <= sum(map(abs, v)) <= batch.max_weight]


def every_key(s: ParameterSet) -> Iterator[list[int]]:
    """Those that the library accepts."""
    return filter(any, every_vector(s))


def every_vector(s: ParameterSet) -> Iterator[list[int]]:
    if s.ranges:
        ranges = (range(low, high + 1, step) for low, high, step in s.ranges)
        yield from map(list, itertools.product(*ranges))
        return
    for parts in itertools.product(*(batch_keys(s, batch) for batch in s.batches)):
        key = [0] * len(s.ells)
        for batch, part in zip(s.batches, parts, strict=True):
            key[batch.start : batch.start + batch.size] = part
        yield key


@cache
def count_vectors(size: int, low: int, high: int, unitary: bool) -> int:
    """How many have a weight from low to high, by a closed formula."""
    return Batch(0, size, max(low, 0), high).keys(unitary)


def _unrank(s: ParameterSet, batch: Batch, rank: int) -> Iterator[int]:
    low, high = batch.min_weight, batch.max_weight
    for after in reversed(range(batch.size)):
        for exponent in exponents_in_order(s, batch):
            size = abs(exponent)
            share = count_vectors(after, low - size, high - size, s.space == "wombat")
            if rank < share:
                break
            rank -= share
        low, high = low - size, high - size
        yield exponent


def expand_seed(s: ParameterSet, seed: bytes) -> bytes:
    """The secret key. Each range or batch takes one rank, by rejection from 64-bit words. A run
    of primes that is in no batch takes a word too."""
    words = (
        int.from_bytes(_shake("key", s, seed, end)[-8:], "little") for end in itertools.count(8, 8)
    )

    def draw(count: int) -> int:
        ranks = (word % (1 << (count - 1).bit_length()) for word in words)
        return next(rank for rank in ranks if rank < count)

    key: list[int] = []
    while not any(key):
        key = [low + step * draw((high - low) // step + 1) for low, high, step in s.ranges]
        for batch in s.batches:
            if batch.start > len(key):
                key += [draw(1)] * (batch.start - len(key))
            key += _unrank(s, batch, draw(batch.keys(s.space == "wombat")))
        if len(key) < len(s.ells):
            key += [draw(1)] * (len(s.ells) - len(key))
    return pack(key)
