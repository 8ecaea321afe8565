"""Reading the repository's C sources, and writing link-free copies."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import Path

from .. import ROOT

# Marks a directory as written by us, and so as ours to replace.
STAMP = "foreshore-version"

# Relative path to text.
Files = dict[str, str]

_INCLUDE = re.compile(r'^\s*#\s*include\s*"([^"]+)"', re.MULTILINE)


class ExportError(Exception):
    """A request that cannot be met. Nothing has been written."""


def read(path: str) -> str:
    return (ROOT / path).read_text(encoding="utf-8")


def version() -> str:
    return read("lib/include/foreshore.h").split('#define FORESHORE_VERSION "')[1].split('"')[0]


def with_includes(
    base: Path, names: Iterable[str], instead: Files | None = None, links: Files | None = None
) -> Files:
    """The named files under `base`, and all that they include. `instead` overrides some texts.
    `links` has the targets of the links in `base`, which a checkout may hold as plain files."""

    def locate(name: str) -> Path:
        top, _, rest = name.partition("/")
        return base / (links or {}).get(top, top) / rest

    files: Files = {}
    pending = list(names)
    while pending:
        name = pending.pop()
        if name in files:
            continue
        files[name] = (instead or {}).get(name) or locate(name).read_text(encoding="utf-8")
        for header in _INCLUDE.findall(files[name]):
            path = posixpath.normpath(posixpath.join(posixpath.dirname(name), header))
            # Any other header is the host's.
            if locate(path).is_file():
                pending.append(path)
    return files


def notices() -> Files:
    """What goes with every copy of the engine."""
    licences = {path.name: read(path.name) for path in ROOT.glob("LICENSE*")}
    return {**licences, STAMP: version() + "\n"}


def under(directory: str, files: Files) -> Files:
    return {f"{directory}/{name}": text for name, text in files.items()}


def write(destination: Path, files: Files) -> None:
    """Writes the files that differ. A directory with a stamp loses whatever else it held."""
    stamped = [(destination / name).parent for name in files if posixpath.basename(name) == STAMP]
    for directory in stamped:
        if directory.exists() and not (directory / STAMP).is_file():
            raise ExportError(f"{directory} exists and is not an earlier export: move it away")
    for directory in stamped:
        for path in list(directory.rglob("*")):
            if not path.is_dir() and path.relative_to(destination).as_posix() not in files:
                path.unlink()
    for name, text in files.items():
        path, data = destination / name, text.encode()
        if not path.is_file() or path.read_bytes() != data:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
