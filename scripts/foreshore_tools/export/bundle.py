"""The library as two files, foreshore.c and foreshore.h."""

import posixpath
import re
from pathlib import Path

from .. import ROOT
from ..emit import library
from ..params import ParameterSet
from .sources import ExportError, Files, read, version, with_includes

_MARK = "Written by foreshore's scripts/export bundle."
_HEADERS = ("lib/include/foreshore.h", "lib/include/foreshore_workspace.h")
_INCLUDE = re.compile(r'\s*#\s*include\s*"([^"]+)"')
_GUARDED = re.compile(
    r"\A(?:\s|/\*.*?\*/)*?#ifndef (\w+_H)\n#define \1\n(.*)#endif\s*\Z", re.DOTALL
)


class _Joiner:
    """Writes files out with their includes in place. A guarded header is left out only where an
    earlier copy is sure to have been compiled: outside any #if that has since ended."""

    def __init__(self, files: Files, already: set[str]) -> None:
        self.files = files
        self.scopes = [already]
        self.lines: list[str] = []

    def add(self, name: str) -> None:
        text = self.files[name]
        if any(name in scope for scope in self.scopes):
            return
        self.lines.append(f"/* ---- {name} ---- */")
        guarded = _GUARDED.match(text)
        if not guarded:
            self._add_lines(name, text)
            return
        self.scopes[-1].add(name)
        self.lines.append(text[: guarded.start(2)].rstrip())
        self._add_lines(name, guarded[2])
        self.lines.append("#endif")

    def _add_lines(self, name: str, text: str) -> None:
        for line in text.splitlines():
            if include := _INCLUDE.match(line):
                path = posixpath.normpath(posixpath.join(posixpath.dirname(name), include[1]))
                if path in self.files:
                    self.add(path)
                    continue
            if re.match(r"\s*#\s*(el|endif)", line):
                self.scopes.pop()
            if re.match(r"\s*#\s*(el|if)", line):
                self.scopes.append(set())
            self.lines.append(line)


def _notice(sets: list[ParameterSet]) -> str:
    names = "".join(f" *   {s.name}\n" for s in sets)
    return (
        f"/* {_MARK} Do not edit.\n * foreshore {version()}, with these sets:\n{names}"
        f" * SPDX-License-Identifier: MIT OR Apache-2.0\n\n{read('LICENSE-MIT')} */\n"
    )


def export(sets: list[ParameterSet]) -> tuple[Files, list[str]]:
    """The files, and the remarks for the user."""
    (listed,) = re.findall(r"(?m)^LIBRARY_SOURCES = (.*)", read("lib/build.mk"))
    sources = [f"lib/{name}" for name in listed.split()]
    joiner = _Joiner(with_includes(ROOT, sources, instead=library.outputs(sets)), set(_HEADERS))
    for name in sources:
        joiner.add(name)
    files = {
        "foreshore.h": _notice(sets) + "\n".join(map(read, _HEADERS)),
        "foreshore.c": _notice(sets) + "\n".join(['#include "foreshore.h"', *joiner.lines, ""]),
    }
    (default,) = re.findall(r'FORESHORE_DEFAULT_SET "(\w+)"', files["foreshore.h"])
    lacks_default = default not in (s.name for s in sets)
    return files, [
        f"without {default}, the default set, a program must name its set"
    ] * lacks_default


def check_destination(directory: Path, files: Files) -> None:
    for path in (directory / name for name in files):
        if path.exists() and not path.read_bytes().startswith(f"/* {_MARK}".encode()):
            raise ExportError(f"{path} exists and is not an earlier export: move it away")
