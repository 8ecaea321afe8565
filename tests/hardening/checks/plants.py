"""Faults for the checks to catch. A copy of the sources holds them all, each at the top of a
function, and the environment variable PLANT switches one on."""

from __future__ import annotations

import re

# name: (function, code)
PLANTS = {
    "branch in a scalar move": ("scalar_cmov", "if (!move) return;"),
    "branch in an AVX2 move": ("narrow_cmov", "if (!move) return;"),
    "branch in an IFMA move": ("ifma_cmov", "if (!move) return;"),
    "branch in a long IFMA sum": ("ifma_long_add", "if (a[0] == b[0]) plant_sink = 1;"),
    "branch in the lanes": ("lanes_add", "if (a[0] == b[0]) plant_sink = 1;"),
    "branch in the sampler": ("batch_unrank", "if (rank == 1) plant_sink = 1;"),
    "secret address": ("prime_hide", "plant_sink = primes[index].value;"),
    "secret divisor": ("velu", "plant_sink = 1000003 / phi->ell->value;"),
    "secret dividend": ("round_coin", "plant_sink = numerator / f->bits;"),
    "division in a vector kernel": ("ifma_cswap", "plant_sink = swap / words;"),
    "declassified key": ("key_action", "ct_declassify((void *)sk, ws->set->exponent_count);"),
    "no coin": ("round_coin", "return field_lanes(f);"),
    "skipped dummy isogeny": ("velu", "if (!phi->apply) return;"),
    "early exit on zero": ("fp_invert", "if (fp_is_zero(f, a)) { fp_copy(f, r, a); return; }"),
    "leaked workspace": ("arena_close", "return;"),
    "output left after a failure": ("deliver", "if (status) return;"),
    "ignored random failure": (
        "seed_or_draw",
        "if (!*seed) { *seed = drawn; ctx->random(ctx->setup.memory.user, drawn, 32); return 0; }",
    ),
    "half-wiped workspace": ("arena_close", "a->peak /= 2;"),
    "unwiped stack": ("wipe_stack", "return;"),
    "frame below the wipe": ("velu", "memset(__builtin_alloca(60000), phi->ell->value, 60000);"),
    "huge frame": ("velu", "memset(__builtin_alloca(200000), 1, 200000);"),
    "lazy initialisation": ("workspace_open", "static int ready; if (!ready) ready = 1;"),
    "write to a shared context": ("checked_act", "((foreshore_ctx *)ctx)->setup.counts = NULL;"),
    "random state in the process": (
        "foreshore_system_random",
        "while (size--) { out[size] = (uint8_t)rand(); } return 0;",
    ),
    "signed char": ("ct_abs", "x = (char)x;"),
    "64-bit size_t": (
        "shake_word",
        "size_t raw; shake_squeeze(s, (uint8_t *)&raw, sizeof raw); return raw;",
    ),
    "little-endian load": (
        "shake_word",
        "uint64_t raw; shake_squeeze(s, (uint8_t *)&raw, 8); return raw;",
    ),
    "unchecked CPU": ("cpu_features", "return CPU_AVX2;"),
    "unchecked weight": ("batch_contains", "return CT_TRUE;"),
    "unchecked range": ("public_is_below_p", "return true;"),
    "unchecked order": ("public_check_order", "return KEY_VALID;"),
    "read past a key": ("public_seed_is_below_two", "plant_sink = seed[set->seed_bytes];"),
    "unhashed recipient": ("kem_hash", "pk = ct;"),
}

# Faults of the public header, which are always on in the copy.
HEADER_PLANTS = {"#ifdef __cplusplus": "#if 0", "__declspec(dllexport)": ""}

PRELUDE = """\
#include <stdlib.h>
static int plant;
static volatile unsigned long long plant_sink;
__attribute__((constructor)) static void plant_choose(void)
{
    plant = getenv("PLANT") ? atoi(getenv("PLANT")) : 0;
}
"""


def number(name: str) -> int:
    return list(PLANTS).index(name) + 1


def sow(sources: dict[str, str]) -> dict[str, str]:
    """The sources with every fault in them."""
    result = dict(sources)
    for name, (function, code) in PLANTS.items():
        opening = re.compile(rf"^\w[^\n;(]*\b{function}\([^;{{}}]*\)\n{{", re.MULTILINE)
        paths = [path for path, text in result.items() if function in text and opening.search(text)]
        if not paths:
            raise LookupError(f"plants.py: '{name}' needs the function {function}, which is gone")
        for path in paths:
            result[path] = opening.sub(
                rf"\g<0> if (plant == {number(name)}) {{ {code} }}", result[path]
            )
    header = "lib/include/foreshore.h"
    for old, new in HEADER_PLANTS.items():
        result[header] = result[header].replace(old, new)
    return result
