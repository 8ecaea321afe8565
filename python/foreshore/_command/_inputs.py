"""The files that a command reads, which it must not write over."""

import os
from argparse import Namespace

from ._files import STANDARD

Identity = tuple[int, int]


class InputPath(str):
    """The type of every argument that names a file to read."""


def identity(path: str, stream: int = 0) -> Identity | None:
    """The same for every name and link of one regular file."""
    file = stream if path == STANDARD else path
    if not os.path.isfile(file):
        return None
    status = os.stat(file)
    return status.st_dev, status.st_ino


def named_in(arguments: Namespace) -> list[str]:
    lists = (value if isinstance(value, list) else [value] for value in vars(arguments).values())
    return [path for paths in lists for path in paths if isinstance(path, InputPath)]


def identities(paths: list[str]) -> set[Identity]:
    return {found for found in map(identity, paths) if found}
