"""Passwords, from a file or the terminal: never from the command line, which others can see."""

import codecs
import getpass
import os

from . import _files
from ._streams import printable


def from_file(path: str) -> bytes:
    with _files.blame(path):
        lines = _files.read(path).removeprefix(codecs.BOM_UTF8).splitlines()
        if not lines or not lines[0]:
            raise ValueError("no password on the first line")
        if b"\0" in lines[0]:
            raise ValueError("not UTF-8 text; save the password as UTF-8")
        return lines[0]


def ask(prompt: str) -> str:
    if not (os.isatty(0) or os.isatty(2)):
        raise ValueError("a password is needed, and there is no terminal; use --password-file")
    try:
        return getpass.getpass(printable(prompt))
    except EOFError:
        raise ValueError("no password was typed") from None


def ask_new() -> str:
    password = ask("New password: ")
    if not password:
        raise ValueError("the password is empty")
    if ask("The same again: ") != password:
        raise ValueError("the two passwords differ")
    return password
