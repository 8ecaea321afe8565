"""The real engine on tiny primes, where rare cases are common and everything can be tried."""

import itertools
import random

from foreshore_tools.backends import BACKENDS
from harness import Case, expect, formats, model, must_fail
from harness.library import PORTABLE, PROBE, TOYS, Context, back_ends
from harness.scheme import BAD_PUBLIC_KEY, BAD_SECRET_KEY, OK

COUNTABLE_BITS = 16


def contexts(s, build):
    return [Context(build, s, name) for name in back_ends(build)]


def public_key(s, a):
    return formats.encode_public(s, a, model.first_seed(s, a))


def some_curves(s, count):
    """Curves that have a valid public key."""
    keys = list(formats.every_key(s))
    rng, a, found = random.Random(s.name), 0, []
    while len(found) < count:
        a = model.action(s, a, rng.choice(keys))
        if a and (model.first_seed(s, a) or not s.deterministic):
            found.append(a)
    return found


def check_walks(s, schemes, keys):
    peers = itertools.cycle([(a, public_key(s, a)) for a in some_curves(s, 11)])
    for key, (a, pk) in zip(keys, peers, strict=False):
        sk = formats.pack(key)
        own = public_key(s, model.action(s, 0, key))
        shared = public_key(s, model.action(s, a, key))
        for scheme in schemes:
            expect(scheme.call("public_key", sk), own, f"public key of {key}")
            expect(scheme.call("blind", pk, sk), shared, f"{key} on the curve {a}")
            with scheme.peer(pk):
                secret = formats.shared_secret(s, shared[: s.field_bytes])
                expect(scheme.call("peer_derive", sk), secret, f"{key} on the peer {a}")


def every_key(s, build, step):
    keys = list(formats.every_key(s))
    expect(len(list(formats.every_vector(s))), s.key_count, "size of the key space")
    check_walks(s, contexts(s, build), keys[::step])
    return f"{len(keys[::step])} keys on {', '.join(back_ends(build))}"


def every_near_key(s):
    """Any byte in any one place of a key, and random small vectors."""
    ctx, rng = Context(PROBE, s), random.Random(s.name)
    keys = rng.choices(list(formats.every_key(s)), k=3)
    places, values = range(len(s.ells)), range(-128, 128)
    near = [[*key[:i], e, *key[i + 1 :]] for key in keys for i in places for e in values]
    near.append([0] * len(places))
    for key in near + [[rng.choice((-2, -1, 0, 0, 1, 2)) for _ in places] for _ in range(2000)]:
        wanted = OK if formats.in_key_space(s, key) else BAD_SECRET_KEY
        expect(ctx.status("check_secret_key", formats.pack(key)), wanted, key)


def pairs(s):
    """A key's own curve is a match with every good seed, and with nothing else."""
    ctx, keys = Context(PROBE, s), list(formats.every_key(s))
    stranger = some_curves(s, 1)[0]
    for key in keys[:: len(keys) // 12 + 1]:
        own, sk = model.action(s, 0, key), formats.pack(key)
        for a, seed in itertools.product({own, stranger}, range(24 if s.deterministic else 1)):
            good = not s.deterministic or (a and model.seed_is_good(s, a, seed))
            status = ctx.status("check_keypair", formats.encode_public(s, a, seed), sk)
            expect(status, OK if a == own and good else BAD_PUBLIC_KEY, f"{key}, {a}, seed {seed}")
    expect(ctx.status("check_keypair", public_key(s, stranger), bytes(len(sk))), BAD_SECRET_KEY)


def check_validation(s, scheme, seeds):
    function, handle = scheme.entry("validate")
    valid = model.curves_by_counting(s) - {0}
    accepted = 0
    for a in range(s.p):
        # Ordinary curves get fewer seeds, but different ones: there are many more of them.
        tried = [0]
        if s.deterministic:
            tried = [*range(seeds), s.p - 1, s.p, s.p + 1, s.p + 2, (1 << 8 * s.seed_bytes) - 1]
            if a not in valid:
                tried = [2 + (a + k) % 50 for k in range(seeds // 16)]
        for seed in tried:
            good = a in valid and (not s.deterministic or model.seed_is_good(s, a, seed))
            status = function(handle, formats.encode_public(s, a, seed))
            expect(status, OK if good else BAD_PUBLIC_KEY, f"verdict on A = {a}, seed {seed}")
            accepted += good
    assert accepted
    seed = (2).to_bytes(s.seed_bytes, "little") if s.deterministic else b""
    for number in range(s.p, min(2 * s.p, 1 << 8 * s.field_bytes)):
        status = function(handle, number.to_bytes(s.field_bytes, "little") + seed)
        expect(status, BAD_PUBLIC_KEY, f"verdict on the number {number}")
    return f"{s.p} coefficients, {len(valid)} valid, {accepted} keys accepted"


def every_coefficient(s, build, back_end, seeds):
    return check_validation(s, Context(build, s, back_end), seeds)


def every_curve(s):
    """Each valid curve as a peer. This also meets curves whose smallest good seed is large."""
    ctx, keys = Context(PROBE, s), itertools.cycle(formats.every_key(s))
    for a in sorted(model.curves_by_counting(s) - {0}):
        if s.deterministic and not model.first_seed(s, a):
            continue
        for key in itertools.islice(keys, 5):
            blinded = ctx.call("blind", public_key(s, a), formats.pack(key))
            expect(blinded, public_key(s, model.action(s, a, key)), f"{key} on the curve {a}")


def batches(s, build, back_end, step):
    """Every count up to two full sets of lanes, with refused and repeated keys among them."""
    ctx, rng, curves = Context(build, s, back_end), random.Random(s.name), some_curves(s, 12)
    pks = {a: public_key(s, a) for a in [0, *curves]}
    for number, key in enumerate(list(formats.every_key(s))[::step]):
        chosen = rng.choices(list(pks), k=(8 + number) % 19)
        results = {0: (BAD_PUBLIC_KEY, bytes(32))}
        for a in set(chosen) - {0}:
            curve = formats.encode_curve(s, model.action(s, a, key))
            results[a] = (OK, formats.shared_secret(s, curve))
        got = ctx.derive_batch([pks[a] for a in chosen], formats.pack(key))
        expect(got, (OK, [results[a] for a in chosen]), f"{key} on the curves {chosen}")


def lane_verdicts(s, back_end):
    """Good keys beside bad ones of every kind: each lane gets what its key gets alone."""
    ctx, rng = Context(PROBE, s, back_end), random.Random(s.name)
    sk, valid = formats.pack(next(formats.every_key(s))), sorted(model.curves_by_counting(s))
    curves = [*rng.choices(valid, k=400), *rng.choices(range(s.p), k=400), *[0, 2, s.p - 2] * 20]
    pks = [formats.encode_public(s, a, rng.randrange(9) if s.deterministic else 0) for a in curves]
    pks += [b"\xff" * s.public_key_bytes] * 40
    rng.shuffle(pks)
    pks += [b"\xff" * s.public_key_bytes] * 16
    alone = [ctx.attempt("derive", pk, sk) for pk in pks]
    expect({status for status, _ in alone}, {OK, BAD_PUBLIC_KEY}, "the verdicts")
    expect(ctx.derive_batch(pks, sk), (OK, alone), "a batch")


class Credulous(Context):
    """A planted fault: accepts one key that it should not."""

    def entry(self, operation):
        function, handle = super().entry(operation)
        return lambda ctx, pk: OK if pk == self.favourite else function(ctx, pk), handle


def planted_validation():
    s = TOYS["toyseed"]
    valid = model.curves_by_counting(s) - {0}
    a = min(valid)
    bad_seed = next(u for u in range(2, 32) if not model.seed_is_good(s, a, u))
    ordinary = min(set(range(3, s.p)) - valid)
    ctx = Credulous(PROBE, s)
    ctx.favourite = None
    check_validation(s, ctx, 32)
    for curve, seed in ((a, bad_seed), (ordinary, 2 + ordinary % 50)):
        ctx.favourite = formats.encode_public(s, curve, seed)
        with must_fail(f"verdict on A = {curve}, seed {seed}"):
            check_validation(s, ctx, 32)


def cases(full):
    for name, s in TOYS.items():
        step = 1 if full else s.key_count // 10 + 1
        yield Case(f"toys/keys/{name}", every_key, (s, PROBE, 1), (PROBE,), 3)
        yield Case(f"toys/portable/{name}", every_key, (s, PORTABLE, step), (PORTABLE,))
        yield Case(f"toys/bad-secrets/{name}", every_near_key, (s,), (PROBE,))
        yield Case(f"toys/pairs/{name}", pairs, (s,), (PROBE,))
        for back_end in (each.name for each in BACKENDS if each.lanes or each.name == "ref"):
            arguments = (s, PROBE, back_end, step if back_end == "ref" else 1)
            yield Case(f"toys/batch/{name}/{back_end}", batches, arguments, (PROBE,), 2)
        arguments = (s, PORTABLE, "avx512", step)
        yield Case(f"toys/lanes-emulated/{name}", batches, arguments, (PORTABLE,), 2)
        if s.bits > COUNTABLE_BITS:
            continue
        yield Case(f"toys/curves/{name}", every_curve, (s,), (PROBE,))
        for back_end in (each.name for each in BACKENDS if each.lanes):
            yield Case(
                f"toys/lane-verdicts/{name}/{back_end}", lane_verdicts, (s, back_end), (PROBE,)
            )
        runs = [("fastest", PROBE, None)]
        if full:
            runs += [("ref", PROBE, "ref"), ("avx2", PROBE, "avx2"), ("emulated", PORTABLE, None)]
        for label, build, back_end in runs:
            arguments = (s, build, back_end, 256 if full else 32)
            yield Case(f"toys/counting/{name}/{label}", every_coefficient, arguments, (build,), 3)
    yield Case("toys/planted", planted_validation, (), (PROBE,))
