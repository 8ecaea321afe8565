"""Where a result goes, and what it may replace."""

import contextlib
import os
from argparse import Namespace
from collections.abc import Container, Iterator
from io import FileIO

from .. import _keyfile
from . import _inputs
from ._draft import Draft, sync_folder
from ._files import STANDARD, FileError, blame, read
from ._streams import complain


def _holds_only_a_public_key(path: str) -> bool:
    try:
        data = read(path)
    except FileError:
        return False
    if not _keyfile.only_public_keys(data):
        return not data
    found = _keyfile.describe(data)
    return found.keys == 1 + found.two_blocks


class Writer:
    """Writes all that it is given, and names the file if it cannot.

    It has no buffer, whose lock a thread could hold when a signal comes.
    """

    def __init__(self, path: str, file: FileIO) -> None:
        self._path = path
        self._file = file

    def write(self, data: bytes | memoryview) -> int:
        done = 0
        with blame(self._path, "standard output"):
            while done < len(data):
                done += os.write(self._file.fileno(), data[done:])
        return done


def show(data: bytes) -> None:
    Output(STANDARD).write(data)


class Output:
    """Made before the work, so that a refusal comes at once."""

    def __init__(
        self,
        path: str,
        *,
        secret: bool = True,
        public_key: bool = False,
        force: bool = False,
        inputs: Container[_inputs.Identity | None] = (),
    ) -> None:
        self._path = path
        self._mode = 0o600 if secret and not public_key else 0o666
        self._public_key = public_key
        self._force = force
        with blame(path, "standard output"):
            if _inputs.identity(path, stream=1) in inputs:
                raise ValueError("it is also an input of this command; choose another output")
            if path == STANDARD:
                return
            if os.path.exists(path) and not os.path.isfile(path):
                raise ValueError("not a regular file; -o - means standard output")
            if not os.path.basename(path):
                raise ValueError("not the name of a file")
            self._target = os.path.realpath(path) if self._replaces() else path
            self._folder = os.path.dirname(self._target) or os.curdir
            Draft(self._folder, self._mode).close()

    @classmethod
    def of(cls, arguments: Namespace, *, secret: bool = True, public_key: bool = False) -> "Output":
        return cls(
            arguments.output,
            secret=secret,
            public_key=public_key,
            force=arguments.force,
            inputs=_inputs.identities(_inputs.named_in(arguments)),
        )

    def refuse_terminal(self) -> None:
        if self._path == STANDARD and os.isatty(1):
            raise ValueError("standard output: binary data is not for a terminal; use -o")

    def _replaces(self) -> bool:
        try:
            os.lstat(self._path)
        except FileNotFoundError:
            return False
        # A public key may replace another, but a slip must not cost anything else.
        if self._force or (self._public_key and _holds_only_a_public_key(self._path)):
            return True
        raise ValueError("already exists; --force overwrites it")

    @contextlib.contextmanager
    def open(self, *, sync: bool = True) -> Iterator[Writer]:
        """The file appears if the block ends well. Without sync, the caller syncs the folder."""
        if self._path == STANDARD:
            yield Writer(STANDARD, FileIO(1, "w", closefd=False))
            return
        with blame(self._path):
            with contextlib.closing(Draft(self._folder, self._mode)) as draft:
                yield Writer(self._path, draft.file)
                draft.sync()
                # Asked again, since the work may have been long.
                draft.publish(self._target, replace=self._replaces())
            if sync:
                sync_folder(self._folder)
            if os.stat(self._target).st_mode & 0o044 & ~self._mode:
                complain(f"warning: {self._path}: this file system lets others read it")

    def write(self, data: bytes, *, sync: bool = True) -> None:
        with self.open(sync=sync) as file:
            file.write(data)
