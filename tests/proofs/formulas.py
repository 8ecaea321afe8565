"""The formulas above the field, run on worst-case bounds: see formulas.c."""

import os
import re
from dataclasses import replace

from foreshore_tools.backends import BACKENDS
from harness import ROOT, Case, expect, must_fail, run
from harness.build import Build
from harness.library import ROLLED, SETS, TOYS, native_back_ends

from .kernels import ALIASES
from .plants import copy_of_source, edited

PROGRAM = Build("formulas", ("tests/proofs/formulas.c",), ROLLED)
ENGINE = "crypto_nike/common"
TOY_KEYS = 16

PLANTS = (
    ("curve/lucas.c", "LUCAS_MAX_OFFSETS 3", "LUCAS_MAX_OFFSETS 4", "a value may pass"),
    (
        "isogeny/radical.c",
        "fp_tighten(f, c->c, c->c);",
        "",
        "a subtrahend may pass",
    ),
)


def sums_in_source():
    """The inline functions of field.h only pass their arguments on."""
    return {
        f"{path.relative_to(ROOT / ENGINE)}:{number}"
        for path in (ROOT / ENGINE).rglob("*.[ch]")
        if path.name != "field.h"
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if re.search(r"\bfp_(add|sub|neg|add_sub)\(", line)
    }


def within_bounds(back_end, names, reach_all):
    reached, terms = set(), 0
    for kind, *words in map(str.split, run(PROGRAM.path(), back_end, *names).splitlines()):
        if kind == "sum":
            reached.add(os.path.relpath(ROOT / words[0], ROOT / ENGINE))
        elif kind == "call":
            expect(words[1] in ALIASES[words[0]], True, f"whether {' '.join(words)} is proved")
        else:
            terms = int(words[0])
    if reach_all:
        expect(sums_in_source() - reached, set(), "the sums that no toy reaches")
    return f"{len(reached)} lines with sums; up to {terms} products in one"


def planted():
    """On ref alone, which compiles fastest."""
    with copy_of_source("crypto_nike", "lib", "tests/toys") as root:
        program = replace(
            PROGRAM,
            name="formulas-planted",
            sources=(str(root / PROGRAM.sources[0]),),
            flags=(
                "-O0",
                *(f"-DFORESHORE_NO_{b.name.upper()}" for b in BACKENDS if b.architecture),
            ),
        )
        for path, old, new, message in PLANTS:
            with edited(root / ENGINE / path, old, new), must_fail(message):
                run(program.path(), "ref", *TOYS)
        run(program.path(), "ref", *TOYS)


def cases(full):
    back_ends = native_back_ends()
    for back_end in back_ends:
        arguments = (back_end, [*TOYS] * TOY_KEYS, True)
        yield Case(f"formulas/toys/{back_end}", within_bounds, arguments, (PROGRAM,))
    for name, params in SETS.items():
        if full or params.p.bit_length() <= 512 or name == "dctidh2048p194":
            arguments = (back_ends[0], [name], False)
            yield Case(f"formulas/{name}", within_bounds, arguments, (PROGRAM,))
    yield Case("planted/formulas", planted)
