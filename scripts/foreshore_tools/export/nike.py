"""Link-free crypto_nike directories."""

from .. import ROOT
from ..backends import PLUGINS
from ..params import ParameterSet
from .sources import Files, notices, under, with_includes


def implementation(s: ParameterSet, backend: str) -> Files:
    """One back end's directory, with those parts of the engine that it includes."""
    directory = ROOT / "crypto_nike" / s.name / backend
    top_level = [path.name for path in directory.iterdir() if path.is_file()]
    return {**with_includes(directory, top_level), **notices()}


def export(sets: list[ParameterSet]) -> tuple[Files, list[str]]:
    """The files, and the remarks for the user."""
    files: Files = {}
    for s in sets:
        for backend in (plugin.name for plugin in PLUGINS):
            files |= under(f"crypto_nike/{s.name}/{backend}", implementation(s, backend))
    return files, []
