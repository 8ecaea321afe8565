"""Checks that read the sources or the machine code."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from .harness import (
    ROOT,
    Build,
    Workshop,
    catch_in_code,
    library_sources,
    must_catch,
    note,
    require,
    run,
)


def _declassified(root: Path) -> Counter[tuple[str, str]]:
    """The file and function of each call, which must have its reason above it."""
    found: Counter[tuple[str, str]] = Counter()
    for path, text in library_sources(root).items():
        if path.endswith("base/ct.h"):
            continue
        for call in re.finditer(r"\bct_(reveal|declassify)\(", text):
            before = text[: call.start()]
            function = re.findall(r"^\w[^\n(]*?(\w+)\(", before, re.MULTILINE)[-1]
            reason = re.search(r"/\* Public:(?:(?!\*/).)*\*/\n[^\n]*\Z", before, re.DOTALL)
            require(reason, f"{path}: {function} declassifies with no '/* Public:' just above")
            found[path.removeprefix("crypto_nike/common/"), function] += 1
    return found


def _compare_with_page(build: Build, page: str) -> int:
    listed = Counter(re.findall(r"^\| `(\S+\.[ch])` \| `(\w+)` \|", page, re.MULTILINE))
    found = _declassified(build.root)
    require(not found - listed, f"docs/constant-time.md lacks {list(found - listed)}")
    require(not listed - found, f"docs/constant-time.md still lists {list(listed - found)}")
    return found.total()


def declassified(shop: Workshop) -> None:
    """docs/constant-time.md has one row for each declassified value."""
    page = (ROOT / "docs/constant-time.md").read_text()
    build = Build(shop)
    note(f"{_compare_with_page(build, page)} values")
    catch_in_code("declassified key", "key_action declassifies", _compare_with_page, build, page)
    lacking = page.replace("`key_draw`", "")
    must_catch("missing row", "lacks.*key_draw", lambda: _compare_with_page(build, lacking))


def _scan_divisions(build: Build) -> str:
    listing = run(["objdump", "-dr", "--no-show-raw-insn", build.library()[0]])
    require(not re.search(r"__u?(div|mod)", listing), "a call to the compiler's division routines")
    functions = re.findall(r"^\w+ <(.+)>:\n((?:.+\n)+)", listing, re.MULTILINE)
    dividing = {name for name, body in functions if re.search(r"\t[vfi]?(div|sqrt)", body)}
    vector = {name for name, body in functions if "%zmm" in body}
    require(vector and dividing, "the scan found nothing to look at")
    require(not vector & dividing, f"divisions in AVX-512 code: {sorted(vector & dividing)}")
    return f"{len(dividing)} functions divide, none of the {len(vector)} with AVX-512"


def divisions(shop: Workshop) -> None:
    """No division lies in AVX-512 code, where Valgrind could not watch its operands."""
    for compiler in ("gcc", "clang") if shop.full else ("gcc",):
        note(f"{compiler}: {_scan_divisions(Build(shop, compiler))}")
    catch_in_code("division in a vector kernel", "ifma_cswap", _scan_divisions, Build(shop))


def _require_no_state(build: Build) -> None:
    for member in build.library():
        sections = re.findall(r"^(\.t?(?:data|bss)\S*) +[1-9]", run(["size", "-A", member]), re.M)
        writable = [name for name in sections if not name.startswith(".data.rel.ro")]
        require(not writable, f"{member.name} has writable data in {writable}")


def state(shop: Workshop) -> None:
    """The library has no writable global data."""
    _require_no_state(Build(shop))
    catch_in_code("lazy initialisation", "writable data", _require_no_state, Build(shop))
