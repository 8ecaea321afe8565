"""crypto_nike/<set>/<back end>/: views of the engine that build alone."""

from __future__ import annotations

from ..params import ParameterSet
from . import NOTICE, Link

BACK_ENDS = {
    "ref": ["kernels.c"],
    "avx2": ["backend.c"],
    "avx512": ["kernels.c", "long.c"],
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


def _unit(s: ParameterSet, back_end: str) -> str:
    kernels = [f"common/field/{back_end}/{source}" for source in BACK_ENDS[back_end]]
    sources = ["common/unit.c", *kernels, "set.h", "common/plugin.c"]
    return (
        f"/* {NOTICE} */\n#define FORESHORE_ONE_UNIT\n"
        f"#define PLUGIN_SET set_{s.name}\n#define PLUGIN_BACKEND field_shape_{back_end}\n"
        "/* clang-format off */\n" + "".join(f'#include "{source}"\n' for source in sources)
    )


def outputs(sets: list[ParameterSet]) -> dict[str, str]:
    files: dict[str, str] = {}
    for s in sets:
        files[f"crypto_nike/{s.name}/api.h"] = _api(s)
        for back_end in BACK_ENDS:
            directory = f"crypto_nike/{s.name}/{back_end}"
            files[f"{directory}/nike.c"] = _unit(s, back_end)
            files[f"{directory}/api.h"] = Link("../api.h")
            files[f"{directory}/set.h"] = Link("../set.h")
            files[f"{directory}/nike.h"] = Link("../../common/nike.h")
            files[f"{directory}/common"] = Link("../../common")
    return files
