"""scripts/search as a user meets it."""

import os
import signal
import subprocess
import sys
from itertools import product
from math import inf, prod

import pytest
from distributed import Client
from foreshore_tools import ROOT, params, soundness
from foreshore_tools.search import primes
from foreshore_tools.search.anneal import anneal
from foreshore_tools.search.model import Model

SMALL = ("--bits", 256, "--key-bits", 40)
TINY_PRIME = 4 * 3 * 5 * 7 * 11 * 13 * 17 - 1


def made(search, *arguments, name="mine"):
    status, messages, path = search(*arguments, name=name)
    assert status == 0, messages
    result = params.load(path)
    soundness.check(result)
    return result


@pytest.mark.parametrize("dummies", [True, False])
@pytest.mark.parametrize(("bits", "key_bits"), [(24, 2), (64, 10), (256, 40.5), (511, 80)])
def test_a_size_gives_a_sound_set(search, bits, key_bits, dummies):
    s = made(search, "--bits", bits, "--key-bits", key_bits, *["--dummy-free"] * (not dummies))
    assert (s.bits, s.dummies) == (bits, dummies)
    assert s.key_count >= 2**key_bits
    assert s.torsion_ells == tuple(ell for b in s.batches for ell in s.ells[b.start :][: b.size])


def test_smallest_ell(search):
    assert made(search, *SMALL, "--smallest-ell", 8).torsion_ells[0] >= 11


def test_finds_the_optimum_of_a_small_problem():
    problem = primes.problem_of_prime(TINY_PRIME, 6)
    model, count = Model(problem), len(problem.ells)

    def configurations(start):
        yield ()
        for size in range(1, count - start + 1):
            for weight, rest in product(range(1, size + 1), configurations(start + size)):
                yield ((start, size, weight), *rest)

    every = [c for start in range(count) for c in configurations(start) if problem.is_met_by(c)]
    found = min(model.total(anneal(problem, str(seed), 3000)) for seed in range(4))
    assert found == min(map(model.total, every)) < inf


def test_the_whole_key_space_can_be_had(search):
    assert made(search, "--prime", TINY_PRIME, "--key-bits", 9.5).key_count == 3**6


def test_ways_to_give_a_prime(search, tmp_path):
    first = made(search, *SMALL, name="first")
    digits = str(first.p)
    forms = [
        digits,
        f"{digits[:40]}\\\r\n {digits[40:]}\n",
        f"0X{first.p:X}",
        tmp_path / "first.json",
    ]
    for index, form in enumerate(forms):
        assert made(search, "--prime", form, "--key-bits", 30, name=f"s{index}").p == first.p
    named = made(search, "--prime", "CSIDH512", "--key-bits", 30, name="Named")
    assert (named.name, named.bits, named.log2_r) == ("named", 511, 512)


def test_repeated_and_large_factors(search):
    odd = prod((3, 3, 5, 7, 11, 13, 17, 19, 23, 65537))
    p = next(p for f in range(2, 999) if soundness.is_prime(p := (odd << f) - 1))
    s = made(search, "--prime", p, "--key-bits", 8)
    assert (s.g, s.ells[-1]) == (3 * 65537, 23)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (
            ("--prime", "csidh512", "--key-bits", 256),
            "has 74 usable odd primes from 3 up, which give at most 2^117.29 keys; "
            "2^256 keys need at least 162 primes",
        ),
        (("--bits", 512, "--key-bits", 221), "a prime of 512 bits has room for 72 usable"),
        (("--prime", TINY_PRIME, "--key-bits", 9.51), "at most 2^9.51 keys"),
        (("--prime", TINY_PRIME, "--key-bits", 8, "--dummy-free"), "too few primes"),
        (("--prime", 2**127 - 1, "--key-bits", 8), "has 0 usable odd primes"),
        ((*SMALL, "--smallest-ell", 1000), "0 usable odd primes from 1000 up"),
        (("--prime", TINY_PRIME + 4, "--key-bits", 4), "p is composite"),
        (("--prime", 65537, "--key-bits", 4), "3 mod 4"),
        (("--prime", 2**256 - 2**32 - 977, "--key-bits", 4), "not smooth"),
        (("--prime", 419, "--key-bits", 4), "12 to 9584 bits, not 9"),
        (("--prime", "9" * 5000, "--key-bits", 4), "over 4000 digits"),
        (("--prime", "f95ab", "--key-bits", 4), "not a decimal number, a 0x number"),
        (("--bits", 10**9, "--key-bits", 4), "12 to 9584 bits"),
        (("--bits", 256, "--key-bits", "nan"), "not from 1 to"),
        ((*SMALL, "--runs", 0), "not from 1 to"),
        ((*SMALL, "--output", ROOT / "params/dctidh2048p194.json"), "exists"),
        ((*SMALL, "--output", ROOT / "absent/mine.json"), "not a directory"),
    ],
)
def test_refusals(search, arguments, cause):
    status, messages, path = search(*arguments)
    assert status != 0 and cause in messages and not path.exists()


def test_bad_name(search):
    status, messages, _ = search(*SMALL, name="my-set")
    assert status == 1 and "the name must be a letter" in messages


def test_seeds_differ(search):
    wide = ("--bits", 512, "--key-bits", 80, "--steps", 100)
    assert made(search, *wide).batches != made(search, *wide, "--seed", 1, name="other").batches


def command(directory, *more):
    directory.mkdir(exist_ok=True)
    request = ["mine", "--bits", 512, "--key-bits", 80, "--runs", 6, "--steps", 4000]
    places = ["--state", directory, "--output", directory / "mine.json"]
    return list(map(str, [sys.executable, ROOT / "scripts/search", *request, *places, *more]))


def finish(directory, *more):
    done = subprocess.run(command(directory, *more), capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stderr
    return (directory / "mine.json").read_text(), done.stderr


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    text, progress = finish(tmp_path_factory.mktemp("alone"), "--jobs", 1)
    assert all(f"run {n}/6" in progress for n in range(1, 7))
    return text


def test_resumes_on_all_cores_after_an_interruption(tmp_path, expected):
    with subprocess.Popen(
        command(tmp_path, "--jobs", 1),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as first:
        next(line for line in first.stderr if line.startswith("run 2/6"))
        first.send_signal(signal.SIGINT)
        assert "the same command resumes" in first.stderr.read()
    assert first.returncode == 130 and not (tmp_path / "mine.json").exists()

    saved = sorted(tmp_path.glob("*/*.json"))
    saved[0].write_text(saved[0].read_text()[:9])
    text, progress = finish(tmp_path)
    assert f"resuming after {len(saved) - 1} of 6" in progress and "run 1/6" not in progress
    assert text == expected


@pytest.fixture
def dask(tmp_path):
    """Starts a process of a cluster on loopback, as docs/search.md does. Gives the address."""
    started, file = [], tmp_path / "scheduler.json"

    def start(role, path="scripts"):
        options = ["--scheduler-file", file, "--host", "127.0.0.1", "--no-dashboard"]
        options += ["--dashboard-address", "127.0.0.1:0"]
        options += ["--port", "0"] if role == "scheduler" else ["--nthreads", "2", "--no-nanny"]
        words = [sys.executable, "-m", "dask", role, *options]
        started.append(subprocess.Popen(words, cwd=ROOT, env=os.environ | {"PYTHONPATH": path}))
        with Client(scheduler_file=file, timeout=120) as client:
            if role == "worker":
                client.wait_for_workers(len(started) - 1, timeout=120)
            return client.scheduler.address

    yield start
    for process in started:
        process.kill()
        process.wait()


def test_dask_cluster(tmp_path, dask, expected):
    address = dask("scheduler")
    dask("worker")
    dask("worker")
    text, _ = finish(tmp_path, "--dask", address)
    assert text == expected
    with Client(address) as client:
        assert client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks) >= 6


def test_waits_for_a_first_worker(tmp_path, dask, expected):
    address = dask("scheduler")
    words = command(tmp_path, "--dask", address)
    with subprocess.Popen(["timeout", "600", *words], stderr=subprocess.PIPE, text=True) as search:
        assert search.stderr.readline() == "waiting for a worker\n"
        dask("worker")
        assert "run 6/6" in search.stderr.read()
    assert (search.returncode, (tmp_path / "mine.json").read_text()) == (0, expected)


@pytest.mark.parametrize(
    ("scheduler", "worker", "who"), [("", "scripts", "the scheduler"), ("scripts", "", "a worker")]
)
def test_a_cluster_without_the_checkout_is_refused(tmp_path, dask, scheduler, worker, who):
    dask("scheduler", scheduler)
    words = command(tmp_path, "--dask", dask("worker", worker))
    done = subprocess.run(words, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1 and not (tmp_path / "mine.json").exists()
    assert f"{who} cannot load the search (No module named 'foreshore_tools')" in done.stderr
