"""crypto_nike/<set>/<back end>/: views of the engine that build alone."""

from __future__ import annotations

from ..backends import PLUGINS, Backend
from ..params import ParameterSet
from . import NOTICE, Link

LINKS = {
    "api.h": "../api.h",
    "set.h": "../set.h",
    "nike.h": "../../common/nike.h",
    "common": "../../common",
}


def _api(s: ParameterSet) -> str:
    sizes = {
        "PUBLICKEYBYTES": s.public_key_bytes,
        "SECRETKEYBYTES": s.secret_key_bytes,
        "BYTES": 32,
        "CURVEBYTES": s.field_bytes,
        "SEEDBYTES": 32,
    }
    return f"/* {NOTICE} */\n" + "".join(f"#define CRYPTO_{k} {v}\n" for k, v in sizes.items())


def _unit(s: ParameterSet, back_end: Backend) -> str:
    kernels = [f"common/field/{source}" for source in back_end.sources]
    # A directory has no batch call, so only a seed search uses lanes.
    lanes = back_end.lanes if back_end.lanes and s.seed_bytes else "NULL"
    sources = ["common/unit.c", *kernels, "set.h", "common/plugin.c"]
    return (
        f"/* {NOTICE} */\n#define FORESHORE_ONE_UNIT\n"
        f"#define PLUGIN_SET set_{s.name}\n#define PLUGIN_BACKEND field_shape_{back_end.name}\n"
        f"#define PLUGIN_LANES {lanes}\n"
        "/* clang-format off */\n" + "".join(f'#include "{source}"\n' for source in sources)
    )


def outputs(sets: list[ParameterSet]) -> dict[str, str]:
    files: dict[str, str] = {}
    for s in sets:
        files[f"crypto_nike/{s.name}/api.h"] = _api(s)
        for back_end in PLUGINS:
            directory = f"crypto_nike/{s.name}/{back_end.name}"
            files[f"{directory}/nike.c"] = _unit(s, back_end)
            files |= {f"{directory}/{name}": Link(target) for name, target in LINKS.items()}
    return files
