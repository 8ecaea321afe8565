"""libFuzzer, with AddressSanitizer, UndefinedBehaviorSanitizer and the engine's own assertions."""

from __future__ import annotations

import re
import shutil
from pathlib import Path

from . import vectors
from .harness import DEFAULT_SET, HERE, RUNNABLE, SMALL_SETS, Build, Workshop, catch, note, run

FLAGS = (
    "-O1",
    "-g1",
    "-DFORESHORE_CHECK",
    "-fsanitize=address,undefined,fuzzer-no-link",
    "-fno-sanitize-recover=all",
    "-fno-sanitize-coverage=trace-cmp",
    *RUNNABLE,
)
# Most take a set without seeds: on an ordinary curve, the search for one never ends.
FAULTS = [
    ("keys", "smallctidh", "unchecked weight", "wrong verdict on a secret key"),
    ("validate", "smallctidh", "unchecked range", "wrong verdict on a key's range"),
    ("validate", "smallctidh", "unchecked order", "do not commute|failed: foreshore_derive_raw"),
    ("validate", "smallwombat", "read past a key", "heap-buffer-overflow"),
    ("kem", "smallctidh", "unhashed recipient", "not the KEM's hash"),
]


def _small_seeds(shop: Workshop, target: str) -> list[tuple[str, bytes]]:
    """Honest keys only: the fuzzer has to find the bad ones."""
    output = run([Build(shop).program("transcript.c"), *(f"{name}:all:ref" for name in SMALL_SETS)])
    rows = {(name, call): rest for name, call, *rest in map(str.split, output.splitlines())}
    seeds = []
    for name in SMALL_SETS:
        (pk, sk), ct = rows[name, "keypair"], rows[name, "blind"][0]
        body = {"keys": sk + "01" * 32, "validate": pk, "kem": ct + sk + pk + "01" * 32}[target]
        seeds.append((name, bytes.fromhex(body)))
    return seeds


def _real_seeds(target: str) -> list[tuple[str, bytes]]:
    names = ("highctidh511", "crads512", "csidh512df", DEFAULT_SET)
    cases = [vector for name in names for vector in vectors.load(name, exchanges=1)]
    if target == "keys":
        return [(case.set_name.upper(), case.sk) for case in cases if case.shared]
    return [(case.set_name, case.pk) for case in cases if target == "validate"]


def _fuzz(
    build: Build, target: str, corpus: Path, seeds: list[tuple[str, bytes]], limit: str, *kept: Path
) -> str:
    corpus.mkdir(parents=True, exist_ok=True)
    for index, (name, body) in enumerate(seeds):
        (corpus / f"seed-{index}").write_bytes(name.encode() + b"\0" + body)
    shared = build.compile(HERE / "fuzz/fuzz.c")
    program = build.program(f"fuzz/{target}.c", shared, "-fsanitize=fuzzer", "-lcrypto")
    options = [
        limit,
        f"-seed={int(not build.shop.full or bool(build.faults))}",
        "-max_len=600",
        "-timeout=300",
        f"-artifact_prefix={corpus}-",
    ]
    log = run([program, *options, corpus, *kept], output="stderr")
    return str(re.findall(r"Done \d+ runs", log)[0])


def _find_or_replay(
    build: Build, target: str, corpus: Path, seeds: list[tuple[str, bytes]]
) -> None:
    """Once a crash is found, only the inputs that led to it are run again, and the crash's own."""
    crashes = list(corpus.parent.glob(f"{corpus.name}-crash-*"))
    for crash in crashes:
        crash.rename(corpus / crash.name)
    _fuzz(build, target, corpus, seeds, "-runs=0" if crashes else "-runs=5000")


def fuzz(shop: Workshop) -> None:
    """Secret keys, validation and the KEM: 4 seconds each, or in the full tier 5 minutes."""
    build = Build(shop, "clang", FLAGS)
    corpora = shop.directory / "fuzz"
    for target in ("keys", "validate", "kem"):
        seeds = _small_seeds(shop, target)
        if shop.full or target == "keys":
            seeds += _real_seeds(target)
        seconds = shop.fuzz_seconds or (300 if shop.full else 4)
        # Reading the kept corpus would use up a quick run.
        kept = [HERE.parent / "corpora" / target] if shop.full else []
        done = _fuzz(build, target, corpora / target, seeds, f"-max_total_time={seconds}", *kept)
        note(f"{target}: {done.lower()}")
    shutil.rmtree(corpora / "planted", ignore_errors=True)
    for target, name, fault, symptom in FAULTS:
        corpus = corpora / "planted" / fault.replace(" ", "-")
        seeds = [seed for seed in _small_seeds(shop, target) if seed[0] == name]
        catch(fault, symptom, _find_or_replay, build, target, corpus, seeds)
