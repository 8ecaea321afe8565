"""lib/api/set_table.h: the sets that libforeshore offers."""

from __future__ import annotations

from ..params import ParameterSet
from . import NOTICE


def entry(s: ParameterSet) -> str:
    numbers = (
        s.public_key_bytes,
        s.secret_key_bytes,
        s.field_bytes,
        s.secret_key_bytes + s.public_key_bytes,
        s.bits,
        s.key_space_bits,
        int(s.deterministic),
        int(not s.dummies),
    )
    return f'    {{{{"{s.name}", "{s.family}", {", ".join(map(str, numbers))}}}, &set_{s.name}}},\n'


def _if_chosen(s: ParameterSet, line: str) -> str:
    return f"#if !defined(FORESHORE_CHOOSE_SETS) || defined(FORESHORE_SET_{s.name})\n{line}#endif\n"


def outputs(sets: list[ParameterSet]) -> dict[str, str]:
    text = (
        f"/* {NOTICE} */\n/* clang-format off */\n"
        + "".join(_if_chosen(s, f'#include "../../crypto_nike/{s.name}/set.h"\n') for s in sets)
        + "\nstatic const set_entry set_table[] = {\n"
        + "".join(_if_chosen(s, entry(s)) for s in sets)
        + "};\n"
    )
    return {"lib/api/set_table.h": text}
