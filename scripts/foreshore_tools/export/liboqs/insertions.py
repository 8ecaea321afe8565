"""The lines that go into liboqs's own files.

Each block follows a comment that ends a fragment which liboqs regenerates, so that regeneration
keeps it. Our own two comments enclose the block, so that a later run finds it.
"""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ...backends import PLUGINS
from ..sources import ExportError, Files

PREFIX = "foreshore_"
KATS = "tests/KATs/kem/kats.json"
_KEM_H = "src/kem/kem.h"
_BEGIN, _END = "FORESHORE_BEGIN", "FORESHORE_END"

# The back ends besides ref, fastest first, and when liboqs may use their instructions.
VECTOR_BACKENDS = {
    backend.name: f"OQS_DIST_{backend.architecture.liboqs.upper()}_BUILD OR {backend.liboqs_switch}"
    for backend in PLUGINS
    if backend.architecture
}


class Insertion(NamedTuple):
    path: str
    fragment: str
    lines: str

    @property
    def marker(self) -> str:
        return f"OQS_COPY_FROM_UPSTREAM_FRAGMENT_{self.fragment}_END"


def _insertions(kems: list[str], stock_count: int) -> list[Insertion]:
    def each(template: Callable[[str], str]) -> str:
        return "".join(map(template, kems))

    def case(kem: str, enabled: str, disabled: str) -> str:
        return (
            f"\t}} else if (0 == strcasecmp(method_name, OQS_KEM_alg_{kem})) {{\n"
            f"#ifdef OQS_ENABLE_KEM_{kem}\n\t\treturn {enabled};\n"
            f"#else\n\t\treturn {disabled};\n#endif\n"
        )

    def option(name: str, condition: str) -> str:
        return f'cmake_dependent_option(OQS_ENABLE_KEM_{name} "" ON "{condition}" OFF)\n'

    def backend_options(kem: str) -> str:
        return "".join(
            option(f"{kem}_{backend}", f"OQS_ENABLE_KEM_{kem};{condition}")
            for backend, condition in VECTOR_BACKENDS.items()
        )

    def defines(kem: str) -> str:
        names = [kem, *(f"{kem}_{backend}" for backend in VECTOR_BACKENDS)]
        return "".join(f"#cmakedefine OQS_ENABLE_KEM_{name} 1\n" for name in names)

    def identifier(kem: str) -> str:
        return f'/** Algorithm identifier for {kem}. */\n#define OQS_KEM_alg_{kem} "{kem}"\n'

    return [
        Insertion(
            ".CMake/alg_support.cmake",
            "ADD_ENABLE_BY_ALG",
            'option(OQS_ENABLE_KEM_FORESHORE "Enable the foreshore algorithm family" ON)\n'
            + each(lambda kem: option(kem, "OQS_ENABLE_KEM_FORESHORE")),
        ),
        Insertion(
            ".CMake/alg_support.cmake", "ADD_ENABLE_BY_ALG_CONDITIONAL", each(backend_options)
        ),
        Insertion(
            "CMakeLists.txt",
            "INCLUDE_HEADERS",
            "if(OQS_ENABLE_KEM_FORESHORE)\n"
            "    list(APPEND PUBLIC_HEADERS"
            " ${PROJECT_SOURCE_DIR}/src/kem/foreshore/kem_foreshore.h)\n"
            "endif()\n",
        ),
        Insertion(
            "src/CMakeLists.txt",
            "ADD_ALG_OBJECTS",
            "if(OQS_ENABLE_KEM_FORESHORE)\n"
            "    add_subdirectory(kem/foreshore)\n"
            "    list(APPEND KEM_OBJS $<TARGET_OBJECTS:kem_foreshore>)\n"
            "endif()\n",
        ),
        Insertion(
            "src/oqsconfig.h.cmake",
            "ADD_ALG_ENABLE_DEFINES",
            "#cmakedefine OQS_ENABLE_KEM_FORESHORE 1\n" + each(defines),
        ),
        Insertion(_KEM_H, "ALG_IDENTIFIER", each(identifier)),
        Insertion(
            _KEM_H,
            "ALGS_LENGTH",
            f"#undef OQS_KEM_algs_length\n#define OQS_KEM_algs_length {stock_count + len(kems)}\n",
        ),
        Insertion(
            _KEM_H,
            "INCLUDE",
            "#ifdef OQS_ENABLE_KEM_FORESHORE\n#include <oqs/kem_foreshore.h>\n#endif\n",
        ),
        Insertion("src/kem/kem.c", "ALG_IDENTIFIER", each(lambda kem: f"\t\tOQS_KEM_alg_{kem},\n")),
        Insertion("src/kem/kem.c", "ENABLED_CASE", each(lambda kem: case(kem, "1", "0"))),
        Insertion(
            "src/kem/kem.c", "NEW_CASE", each(lambda kem: case(kem, f"OQS_KEM_{kem}_new()", "NULL"))
        ),
    ]


def _read(tree: Path, path: str) -> str:
    """The file with its line endings as they are."""
    if not (tree / path).is_file():
        raise ExportError(f"{tree / path} is missing: is {tree} the top of a liboqs source tree?")
    return (tree / path).read_bytes().decode()


def _with_endings_of(text: str, lines: str) -> str:
    return lines.replace("\n", "\r\n") if "\r\n" in text else lines


def _insert(text: str, insertion: Insertion) -> str:
    """`text` with the block after its marker, in place of the block of an earlier run."""
    found = list(re.finditer(rf"^(.*){insertion.marker}[ \t]*\r?\n", text, re.MULTILINE))
    if len(found) != 1:
        problem = "has more than one" if found else "lacks the"
        raise ExportError(f"{insertion.path} {problem} marker {insertion.marker}")
    comment, head, tail = found[0][1], text[: found[0].end()], text[found[0].end() :]
    if re.match(rf".*{_BEGIN}", tail):
        earlier = re.match(rf".*\n(?:(?!.*{_BEGIN}).*\n)*?.*{_END}.*\n", tail)
        if not earlier:
            raise ExportError(f"{insertion.path} lacks the marker {_END} after {insertion.marker}")
        tail = tail[earlier.end() :]
    block = f"{comment}{_BEGIN}\n{insertion.lines}{comment}{_END}\n"
    return head + _with_endings_of(text, block) + tail


def _insert_kats(text: str, kats: dict[str, dict[str, str]]) -> str:
    """Puts our entries first, where they need no comma added to a line of liboqs's."""
    try:
        present = json.loads(text)
    except ValueError as error:
        raise ExportError(f"{KATS} is not JSON: {error}") from None
    opening = re.match(r"\s*\{[ \t]*\r?\n", text)
    if not opening or not present:
        raise ExportError(f"{KATS} lacks an opening brace on a line of its own, or has no entries")
    lines = ""
    for kem, hashes in kats.items():
        if kem in present:
            text = re.sub(rf'(?m)^  "{kem}": \{{.*\}},\r?\n', "", text)
        if kem not in json.loads(text):
            lines += f'  "{kem}": {json.dumps(hashes, sort_keys=True)},\n'
    return text[: opening.end()] + _with_endings_of(text, lines) + text[opening.end() :]


def registered_sets(tree: Path) -> list[str]:
    """The sets that earlier runs put in the tree."""
    return re.findall(rf"(?m)^#define OQS_KEM_alg_{PREFIX}(\w+) ", _read(tree, _KEM_H))


def patched_files(tree: Path, names: list[str], kats: dict[str, dict[str, str]]) -> Files:
    """The new text of each of liboqs's files that we add to. Writes nothing."""
    count = re.search(r"(?m)^#define OQS_KEM_algs_length (\d+)\s*$", _read(tree, _KEM_H))
    if not count:
        raise ExportError(f"{_KEM_H} lacks the marker '#define OQS_KEM_algs_length <number>'")
    files = {KATS: _insert_kats(_read(tree, KATS), kats)}
    for insertion in _insertions([PREFIX + name for name in names], int(count[1])):
        text = files.get(insertion.path) or _read(tree, insertion.path)
        files[insertion.path] = _insert(text, insertion)
    return files
