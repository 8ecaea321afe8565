"""The two promises: programs that link today keep working, and so do keys and seeds."""

import dataclasses
import re
import tempfile
from pathlib import Path

from harness import CC, ROOT, Case, answers, expect, must_fail, require_tool, run
from harness.library import RELEASE, SETS

HEADER, FROZEN = ROOT / "lib/include/foreshore.h", ROOT / "tests/core/frozen.c"


def global_symbols(library):
    require_tool("nm")
    table = ["-D"] if ".so" in library.suffixes else []
    lines = run("nm", "-gP", "--defined-only", *table, library).splitlines()
    return {line.split()[0] for line in lines if line and not line.endswith(":")}


def functions_in(path):
    return set(re.findall(r"\b(foreshore_\w+)\([^)]", path.read_text()))


def check_exports(library):
    expect(global_symbols(library) ^ functions_in(FROZEN), set(), "exports that differ")


def check_header(header):
    expect(functions_in(header) ^ functions_in(FROZEN), set(), "functions that differ")
    run(*CC, "-std=c11", "-fsyntax-only", f"-I{header.parent}", FROZEN)


def interface():
    check_header(HEADER)
    check_exports(RELEASE.path())


def check_sets(sets, expand=answers.expanded):
    released = answers.released()
    for name, digest in released.items():
        assert name in sets, f"the released set {name} is gone"
        found = answers.fingerprint(sets[name], expand(sets[name]))
        expect(found, digest, f"fingerprint of {name}")
    expect(sets.keys() - released.keys(), set(), "sets for which to run kat/generate")


def planted():
    changes = (
        ("size_t foreshore_set_count(", "unsigned foreshore_set_count(", "conflicting types"),
        ("foreshore_blind(", "foreshore_blinded(", "functions that differ"),
        ("FORESHORE_ERROR_RANDOM = -4", "FORESHORE_ERROR_RANDOM = -9", "FORESHORE_ERROR_RANDOM"),
        ("const char *family;", "const char *family, *paper;", "public_key_bytes"),
        ("unsigned prime_bits;", "float prime_bits;", "prime_bits"),
        ("    void *user;\n", "    void *user, *more;\n", "sizeof"),
    )
    with tempfile.TemporaryDirectory() as scratch:
        header, source, library = (Path(scratch, n) for n in ("foreshore.h", "extra.c", "extra.so"))
        header.write_text(HEADER.read_text())
        check_header(header)
        for old, new, message in changes:
            header.write_text(HEADER.read_text().replace(old, new))
            with must_fail(message):
                check_header(header)

        def check_library_with(*extra):
            source.write_text(
                "".join(f"void {n}(void) {{}}" for n in (*functions_in(FROZEN), *extra))
            )
            run(*CC, "-shared", source, "-o", library)
            check_exports(library)

        check_library_with()
        with must_fail("fp_mul"):
            check_library_with("fp_mul")

    name = min(SETS)
    check_sets(SETS, answers.expanded)
    with must_fail("is gone"):
        check_sets({key: s for key, s in SETS.items() if key != name})
    with must_fail(f"fingerprint of {name}"):
        check_sets(SETS | {name: dataclasses.replace(SETS[name], log2_r=1)})
    with must_fail("fingerprint of"):
        check_sets(SETS, lambda s: answers.expanded(s)[::-1])


def cases(full):
    yield Case("frozen/interface", interface, (), (RELEASE,))
    yield Case("frozen/sets", check_sets, (SETS,), (RELEASE,))
    yield Case("frozen/planted", planted, (), (RELEASE,))
