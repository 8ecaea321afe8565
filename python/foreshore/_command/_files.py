"""Reading the command's files, with errors that name them."""

import codecs
import contextlib
from collections.abc import Iterator
from io import BufferedReader, FileIO

from .. import _pem

STANDARD = "-"


class FileError(ValueError):
    """A cause, after the name of its file."""


@contextlib.contextmanager
def blame(path: str, stream: str = "standard input") -> Iterator[None]:
    """Puts the file's name before any error within."""
    name = stream if path == STANDARD else path
    try:
        yield
    except (FileError, BrokenPipeError):
        raise
    except OSError as error:
        raise FileError(f"{name}: {error.strerror or error}") from None
    except ValueError as error:
        raise FileError(f"{name}: {error}") from None


def open_input(path: str) -> FileIO:
    with blame(path):
        return FileIO(0, closefd=False) if path == STANDARD else FileIO(path)


def read(path: str) -> bytes:
    with blame(path), BufferedReader(open_input(path)) as file:
        data = file.read(_pem.MAX_FILE_BYTES + 1)
        if len(data) > _pem.MAX_FILE_BYTES:
            raise ValueError(_pem.TOO_LARGE)
        return data


def ascii_text(data: bytes) -> bytes:
    """Without white space, a byte-order mark, or the zero bytes of UTF-16."""
    for mark in (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        data = data.removeprefix(mark)
    return b"".join(data.replace(b"\0", b"").split())
