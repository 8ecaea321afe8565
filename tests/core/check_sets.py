"""The real sets in libforeshore: the authors' vectors, our known answers, bad keys and memory."""

import hashlib
import os

from harness import Case, answers, contract, expect, formats, model, must_fail
from harness.library import BACK_ENDS, EMULATED, PROBE, RELEASE, SETS, Context, native_back_ends
from harness.scheme import BAD_SECRET_KEY, GAUGE, call_measured, load

# What `make test` runs on the slower back ends: every walk, and every class of field.
SPREAD = {
    "avx2": (
        "csidh512df",
        "crads512",
        "highctidh1024",
        "dctidh2048p194",
        "dcsidh2048",
        "ctidh4096",
    ),
    "ref": ("csidh512mcr", "highctidh511", "crads1024", "dctidh2048p205df", "ctidh5120"),
    "emulated": ("highctidh512", "highctidh1024", "dctidh2048p194"),
}
THOROUGH = ("dctidh2048p194",)
# Without IFMA, `make test` leaves the walks of these to `make test-all`.
DEAREST = ("dcsidh6144", "dcsidh8192", "dcsidh9216", "ctidh8192", "dctidh8192")


def context(s, back_end):
    if back_end == "emulated":
        return Context(EMULATED, s, "avx512", measure=True)
    return Context(RELEASE, s, back_end, measure=True)


def check_workspace(ctx, limit=None):
    limit = limit or (1 if ctx.params.name.startswith("dctidh2048") else 8) << 20
    ctx.library.foreshore_ctx_free(ctx.handle)
    live, peak = ctx.heap
    expect(live, 0, "bytes not released")
    assert 0 < peak <= limit, f"a call took {peak} bytes of workspace"
    return f"stack {ctx.stack / 1024:.1f} KiB, workspace {peak / 1024:.0f} KiB"


def one_derive(s, back_end):
    ctx = context(s, back_end)
    contract.check_derive(ctx, next(contract.exchanges(s)))
    return check_workspace(ctx)


def exchanges(s, back_end, count):
    ctx = context(s, back_end)
    contract.check_exchanges(ctx, count)
    return check_workspace(ctx)


def bad_keys(s, back_end, thorough):
    ctx = context(s, back_end)
    contract.check_public_keys(ctx, listed=thorough)
    if thorough:
        contract.check_secret_keys(ctx)
    for key in contract.bad_secret_keys(s, next(contract.exchanges(s)).sk):
        expect(ctx.status("check_secret_key", formats.pack(key)), BAD_SECRET_KEY, key)
    check_workspace(ctx)


def known_answers(s, back_end, count):
    """The first `count` records are computed in full, and the others as far as needs no walk."""
    ctx, records = context(s, back_end), answers.records(s)
    for record in records:
        answers.check_on_paper(s, record)
        expect(ctx.call("secret_key_from_seed", record["seed"]), record["sk"], "seed expansion")
    for record in records[:count]:
        answers.check_record(ctx, record)
    return f"{len(records[:count])} of {len(records)} records in full, {check_workspace(ctx)}"


def against_model(s):
    r = answers.records(s)[0]
    reached = model.action(s, formats.decode_curve(s, r["ct"]), formats.unpack(r["sk"]))
    expect(formats.encode_curve(s, reached), r["curve"], "shared curve")


def check_agreement(pairs, rounds):
    """Each round's public key is the next round's peer, and the back ends take turns."""
    start = os.environ.get("SOAK_SEED", "")
    old = pairs[0].call("keypair_from_seed", bytes(32))
    for number in range(rounds):
        one, other = (pairs[(number + k) % len(pairs)] for k in (0, 1))
        seed = hashlib.shake_256(f"{start}/{number}".encode()).digest(32)
        new = one.call("keypair_from_seed", seed)
        secret = one.call("derive", old[0], new[1])
        expect(other.call("derive", new[0], old[1]), secret, f"secrets of round {number}")
        old = new
    return f"{rounds} exchanges"


def soak(s, rounds):
    contexts = [Context(PROBE, s, name) for name in native_back_ends()]
    if "avx512" not in native_back_ends():
        contexts.append(Context(EMULATED, s, "avx512"))
    return check_agreement(contexts, rounds * int(os.environ.get("SOAK_FACTOR", "1")))


class Forgetful(Context):
    """A planted fault: derives with one exponent of the wrong sign."""

    def call(self, operation, *inputs):
        if operation == "derive":
            key = formats.unpack(inputs[1])
            key[next(i for i, e in enumerate(key) if e)] *= -1
            inputs = (inputs[0], formats.pack(key))
        return super().call(operation, *inputs)


def planted():
    s = SETS["highctidh512"]
    check_agreement([Context(RELEASE, s), Context(RELEASE, s)], 1)
    with must_fail("secrets of round 0"):
        check_agreement([Context(RELEASE, s), Forgetful(RELEASE, s)], 1)
    call_measured(load(GAUGE).gauge_frame_within_limit)
    with must_fail("bytes of stack"):
        call_measured(load(GAUGE).gauge_deep_frame)
    ctx, record = context(s, None), answers.records(s)[0]
    answers.check_on_paper(s, record)
    answers.check_record(ctx, record)
    for field in answers.FIELDS:
        flipped = record | {field: bytes([record[field][0] ^ 1]) + record[field][1:]}
        with must_fail(", wanted "):
            answers.check_on_paper(s, flipped)
            answers.check_record(ctx, flipped)
    check_workspace(ctx)
    ctx = context(s, None)
    answers.check_record(ctx, record)
    with must_fail("bytes of workspace"):
        check_workspace(ctx, limit=4096)


def case(kind, function, s, back_end, *arguments, walks=1):
    builds = (GAUGE, EMULATED if back_end == "emulated" else RELEASE)
    cost = walks * (s.bits / 3000) ** 2 * {"emulated": 20, "ref": 6, "avx2": 3}.get(back_end, 1)
    return Case(f"{kind}/{s.name}/{back_end}", function, (s, back_end, *arguments), builds, cost)


def every_back_end():
    """Without IFMA, emulation stands in for every set; with it, for those of the spread."""
    native = native_back_ends()
    for s in SETS.values():
        emulate = "avx512" not in native or s.name in SPREAD["emulated"]
        for back_end in (*BACK_ENDS, *["emulated"] * emulate):
            count = None if back_end == native[0] or s.bits <= 2048 else 1
            yield case("vectors", exchanges, s, back_end, count, walks=10)
            yield case("bad-keys", bad_keys, s, back_end, True)
            kind = "kat" if back_end == native[0] else "kat-slower"
            yield case(kind, known_answers, s, back_end, count, walks=8)
        if s.bits <= 1024 or s.name in THOROUGH:
            yield Case(f"model/{s.name}", against_model, (s,), cost=20)
        rounds = 300 if s.bits <= 512 else 60 if s.bits <= 1024 else 15 if s.bits <= 2048 else 3
        yield Case(f"soak/{s.name}", soak, (s, rounds), (PROBE, EMULATED), 60)


def quick():
    fastest = native_back_ends()[0]
    for s in SETS.values():
        thorough = s.bits <= 1024 or s.name in THOROUGH
        if thorough:
            yield case("vectors", exchanges, s, fastest, 2, walks=6)
        elif fastest == "avx512" or s.name not in DEAREST:
            yield case("vectors", one_derive, s, fastest)
        yield case("bad-keys", bad_keys, s, fastest, thorough)
        yield case("kat", known_answers, s, fastest, int(thorough))
    for back_end, names in SPREAD.items():
        if back_end != fastest:
            yield from (case("vectors", one_derive, SETS[name], back_end) for name in names)
    yield Case("model/highctidh512", against_model, (SETS["highctidh512"],))
    yield Case("soak/highctidh512", soak, (SETS["highctidh512"], 6), (PROBE, EMULATED))


def cases(full):
    yield from every_back_end() if full else quick()
    yield Case("vectors/planted", planted, (), (GAUGE, RELEASE))
