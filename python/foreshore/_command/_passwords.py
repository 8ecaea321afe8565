"""Passwords, from a file or the terminal: never from the command line, which others can see."""

import codecs
import functools
import getpass
import os

from . import _files
from ._streams import printable


@functools.cache  # standard input can be read only once
def from_file(path: str) -> bytes:
    with _files.blame(path):
        lines = _files.read(path).removeprefix(codecs.BOM_UTF8).splitlines()
        if not lines or not lines[0]:
            raise ValueError("no password on the first line")
        if b"\0" in lines[0]:
            raise ValueError("not UTF-8 text; save the password as UTF-8")
        return lines[0]


def can_ask() -> bool:
    return os.isatty(0) or os.isatty(2)


def ask(prompt: str) -> str:
    if not can_ask():
        raise ValueError("a password is needed, and there is no terminal; use --password-file")
    try:
        return getpass.getpass(printable(prompt))
    except EOFError:
        raise ValueError("no password was typed") from None


def _ask_new() -> str:
    password = ask("New password: ")
    if not password:
        raise ValueError("the password is empty")
    if ask("The same again: ") != password:
        raise ValueError("the two passwords differ")
    return password


def new(path: str | None, *, prompt: bool, output: str) -> bytes | str | None:
    """The password to encrypt output with, if the flags ask for one."""
    if path is not None:
        return from_file(path)
    with _files.blame(output, "standard output"):
        return _ask_new() if prompt else None
