"""Field arithmetic against GMP: see kernels.c."""

from foreshore_tools.backends import BACKENDS
from harness import CC, ROOT, Case, must_fail, run
from harness.build import Build
from harness.library import (
    BACK_ENDS,
    EMULATED_BACK_ENDS,
    PORTABLE,
    PORTABLE_FLAGS,
    PROBE,
    SETS,
    TOYS,
    require_native,
)


def program(name, *flags):
    flags = ("-O2", "-DFORESHORE_CHECK", *flags)
    return Build(
        name, ("tests/core/kernels.c",), flags, ("-lgmp", "-ldl", "-lm"), headers=("gmp.h",)
    )


PROGRAMS = {PROBE: program("kernels"), PORTABLE: program("kernels-portable", *PORTABLE_FLAGS)}


def kernels(build, back_end, *arguments):
    if build is PROBE:
        require_native(back_end.removesuffix("-lanes"))
    return run(PROGRAMS[build].path(), build.path(), back_end, *map(str, arguments)).splitlines()[
        -1
    ]


def planted():
    prime = f"{SETS['dctidh2048p194'].p:x}"
    kernels(PROBE, "ref", 128, "primes", prime)
    with must_fail("fp_mul is wrong"):
        kernels(PROBE, "ref", 128, "planted", prime)


def fma_refuses_fast_math():
    require_native("fma")
    command = (*CC, "-fsyntax-only", ROOT / "crypto_nike/common/field/fma/lanes.c")
    run(*command, "-O2")
    for flag in ("-ffast-math", "-Ofast"):
        with must_fail("needs exact floating point"):
            run(*command, flag)


def shapes(back_ends):
    """fma's single kernels are avx2's."""
    lanes = [f"{each.name}-lanes" for each in BACKENDS if each.lanes and each.name in back_ends]
    return [name for name in back_ends if name != "fma"] + lanes


def cases(full):
    primes = [f"{p:x}" for p in sorted({s.p for s in (*SETS.values(), *TOYS.values())})]
    for build, back_ends, suffix, quick_effort in (
        (PROBE, BACK_ENDS, "", 144),
        (PORTABLE, EMULATED_BACK_ENDS, "-portable", 16),
    ):
        for back_end in shapes(back_ends):
            label = back_end + suffix
            quick_step = 1 if build is PROBE or back_end.startswith("avx512") else 13
            effort = 2048 if full else quick_effort
            arguments = (build, back_end, effort, "primes", *primes)
            yield Case(f"kernels/primes/{label}", kernels, arguments, (build, PROGRAMS[build]), 8)
            effort, step = (32, 1) if full else (0, quick_step)
            arguments = (build, back_end, effort, "thresholds", step)
            yield Case(
                f"kernels/thresholds/{label}", kernels, arguments, (build, PROGRAMS[build]), 10
            )
    yield Case("kernels/fast-math", fma_refuses_fast_math)
    yield Case("kernels/planted", planted, (), (PROBE, PROGRAMS[PROBE]))
