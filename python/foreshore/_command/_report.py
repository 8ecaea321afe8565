"""Results as a table or as JSON."""

import json
from collections.abc import Sequence

from ._output import show


def show_json(value: object) -> None:
    show(json.dumps(value, indent=2).encode() + b"\n")


def show_table(rows: Sequence[Sequence[object]]) -> None:
    """The first row is the heading. Numbers go to the right."""
    cells = [[f"{v:.1f}" if isinstance(v, float) else str(v) for v in row] for row in rows]
    formats = [
        f"{'>' if isinstance(value, int | float) else '<'}{max(len(row[i]) for row in cells)}"
        for i, value in enumerate(rows[-1])
    ]
    lines = ("  ".join(map(format, row, formats)).rstrip() + "\n" for row in cells)
    show("".join(lines).encode())
