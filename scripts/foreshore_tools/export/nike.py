"""Link-free crypto_nike directories."""

from .. import ROOT
from ..backends import PLUGINS
from ..emit.plugins import LINKS
from ..params import ParameterSet
from .sources import Files, notices, under, with_includes


def implementation(s: ParameterSet, backend: str) -> Files:
    """One back end's directory, with those parts of the engine that it includes."""
    directory = ROOT / "crypto_nike" / s.name / backend
    top_level = ["nike.c", *(name for name in LINKS if name.endswith(".h"))]
    return {**with_includes(directory, top_level, links=LINKS), **notices()}


def export(sets: list[ParameterSet]) -> tuple[Files, list[str]]:
    """The files, and the remarks for the user."""
    files: Files = {}
    for s in sets:
        for backend in (plugin.name for plugin in PLUGINS):
            files |= under(f"crypto_nike/{s.name}/{backend}", implementation(s, backend))
    return files, []
