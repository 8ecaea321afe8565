"""The kernels of every back end, on the field of every real set."""

import re

from harness import ROOT, Case, expect
from harness.library import SETS

from .subjects import FIELD, SUBJECTS, prover

# Each prime goes by the first set that has it.
PRIMES = {p: min(s.name for s in SETS.values() if s.p == p) for p in {s.p for s in SETS.values()}}

# The elements of a call, with one letter for each. formulas.py checks that no other occurs.
ALIASES = {
    "mul": ("abc", "aab", "aba", "abb", "aaa"),
    "sqr": ("ab", "aa"),
    "mul2": (
        *("abcdef", "aabccd", "aabbbc", "aabbcd", "aabcbd", "aabccb"),
        *("aabcdb", "aabcde", "abcccd", "abcdbe", "abcdde", "abcdee"),
    ),
    "sqr2": ("abcd", "aabb"),
    "add": ("abc", "aab", "aba", "abb", "aaa"),
    "sub": ("abc", "aab", "aba", "abb"),
    "add_sub": ("abcd", "abab", "abba", "abca", "abcb", "abac", "abbc"),
}


def constant(name):
    return int(re.search(rf"#define {name} (\d+)", (ROOT / FIELD / "kernel.h").read_text())[1])


def claims(p, full):
    """Without `full`, the dearest are left to the fields where they are cheap."""
    short = p.bit_length() <= 2048
    most = constant("FIELD_MAX_TERMS")
    for kernel, patterns in ALIASES.items():
        for pattern in patterns if full or short or kernel != "mul2" else patterns[:2]:
            yield f"{kernel} {pattern}"
    yield from ("dot aab 2 1 1", "dot abb 2 1 1", "dot aaa 2 1 -1")
    for terms in range(1, most + 1) if full else (1, 2, 3, most) if short else (1, 2, 3):
        yield f"dot abc {terms} 1 -1"


def prove(subject, primes, full):
    lines = subject.prove([(PRIMES[p], p, claims(p, full)) for p in primes])
    for p, line in zip(primes, lines, strict=True):
        # MULX is the one kernel that the prover cannot read.
        is_mulx = subject.name == "avx2" and p.bit_length() < 512
        expect(": proved " in line, not is_mulx, line)
    return "".join(f"\n{'':19}{line}" for line in lines)


def cases(full):
    for subject in SUBJECTS.values():
        limit = constant("FIELD_LANES_MAX_BITS" if subject.lanes else "FIELD_MAX_BITS")
        primes = sorted(p for p in PRIMES if p.bit_length() <= limit)
        groups = {f"/{PRIMES[p]}": [p] for p in primes} if full else {"": primes}
        for suffix, group in groups.items():
            name, cost = f"kernels/{subject.name}{suffix}", sum(p.bit_length() for p in group)
            yield Case(name, prove, (subject, group, full), (prover(),), cost)
