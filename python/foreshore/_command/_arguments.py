"""The command line."""

import argparse
import math
from collections.abc import Callable
from typing import NoReturn

from .. import DEFAULT_SET, __version__, backends
from . import _bench, _keys, _list
from ._inputs import InputPath
from ._streams import printable, tell


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        tell(f"{self.prog}: {printable(message)} (see {self.prog} --help)\n")
        self.exit(2)


def seconds(text: str) -> float:
    if not 0 <= float(text) < math.inf:
        raise ValueError(text)
    return float(text)


def _add_output(command: argparse.ArgumentParser, name: str, *, required: bool = False) -> None:
    where = "- for standard output" if required else "default: standard output"
    command.add_argument(
        "-o", "--output", metavar=name, default="-", required=required, help=f"the file ({where})"
    )
    command.add_argument("--force", action="store_true", help=f"overwrite {name}")


def _add_password_file(command: argparse.ArgumentParser, use: str) -> None:
    command.add_argument(
        "--password-file", metavar="FILE", type=InputPath, help=f"{use} the first line of FILE"
    )


def _add_key(command: argparse.ArgumentParser) -> None:
    command.add_argument("key", metavar="KEY", type=InputPath, help="your private key file")
    _add_password_file(command, "decrypt KEY with")


def _add_exchange(command: argparse.ArgumentParser) -> None:
    _add_key(command)
    command.add_argument(
        "peer", metavar="PEER", type=InputPath, help="the other side's public key file"
    )
    _add_output(command, "FILE")


def parser() -> argparse.ArgumentParser:
    # No abbreviations: a flag added later would break the scripts that use them.
    top = _Parser(
        prog="foreshore",
        description="Post-quantum non-interactive key exchange from the CSIDH family.",
        epilog="An input file named - is standard input.",
        allow_abbrev=False,
    )
    top.add_argument("--version", action="version", version=f"foreshore {__version__}")
    commands = top.add_subparsers(metavar="COMMAND", required=True)

    def add(
        name: str, run: Callable[[argparse.Namespace], None], summary: str
    ) -> argparse.ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(run=run)
        return command

    command = add("genkey", _keys.genkey, "make a private key")
    command.add_argument("--set", metavar="NAME", default=DEFAULT_SET, help="default: %(default)s")
    _add_output(command, "KEY", required=True)
    command.add_argument("--encrypt", action="store_true", help="ask for a password to encrypt KEY")
    _add_password_file(command, "encrypt KEY with")

    command = add("pubkey", _keys.pubkey, "print the public key of a private key")
    _add_key(command)
    _add_output(command, "PUB")

    command = add("derive", _keys.derive, "print the secret shared with a peer, in hex")
    _add_exchange(command)
    command.add_argument(
        "--context", metavar="TEXT", help="bind the secret to both public keys and to TEXT"
    )

    command = add("validate", _keys.validate, "check a public key")
    command.add_argument("public", metavar="PUB", type=InputPath, help="a public key file")

    command = add("psk", _keys.psk, "print a WireGuard pre-shared key, the same on both sides")
    _add_exchange(command)

    command = add("list", _list.run, "list the parameter sets")
    command.add_argument("--json", action="store_true", help="print JSON")

    command = add("bench", _bench.run, "time the operations on this machine")
    which = command.add_mutually_exclusive_group()
    which.add_argument(
        "--set", metavar="NAME", action="append", help=f"may be repeated (default: {DEFAULT_SET})"
    )
    which.add_argument("--all", action="store_true", help="time every set")
    command.add_argument(
        "--backend", type=str.lower, choices=backends(), help="default: the fastest"
    )
    command.add_argument(
        "--seconds", type=seconds, default=2.0, help="time to spend on each set (default: 2)"
    )
    command.add_argument("--json", action="store_true", help="print JSON")
    return top
