"""Checks that the engine's includes point down the layers of docs/architecture.md."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path

ENGINE = Path(__file__).resolve().parents[1] / "crypto_nike/common"
# Lowest first. Every file at the top of the engine, and every directory, has a place.
LAYERS = (
    "base",
    "set.h",
    "field",
    "workspace.h",
    "curve",
    "isogeny",
    "action",
    "keys",
    "operations",
    "nike.h",
    "plugin.c",
    "unit.c",
)
FROM_THE_HOST = ("crypto_declassify.h", "randombytes.h")


def findings(path: str, text: str) -> Iterator[str]:
    layer = path.split("/")[0]
    if layer not in LAYERS:
        yield f"{path}: ci/layers.py has no place for {layer}"
        return
    for name in re.findall(r'^\s*#\s*include\s*"(.*?)"', text, re.MULTILINE):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), name)).split("/")[0]
        if name not in FROM_THE_HOST and target not in LAYERS[: LAYERS.index(layer) + 1]:
            yield f"{path}: {name} does not lie in or below {layer}"


def main() -> None:
    line = '#include "../keys/seed.h"'
    if not any(findings("curve/a.c", line)) or any(findings("operations/a.c", line)):
        sys.exit("the check misjudges a planted include")
    sources = {
        path.relative_to(ENGINE).as_posix(): path.read_text() for path in ENGINE.rglob("*.[ch]")
    }
    found = [each for path in sorted(sources) for each in findings(path, sources[path])]
    if found or not sources:
        sys.exit("\n".join(found) or f"{ENGINE} has no sources")


if __name__ == "__main__":
    main()
