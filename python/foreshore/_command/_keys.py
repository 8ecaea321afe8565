"""The commands that work on key files."""

import base64
import os
from argparse import Namespace

from .. import InvalidPassword, PrivateKey, PublicKey, get_set
from . import _passwords
from ._files import blame, read
from ._output import Output, show
from ._progress import with_progress
from ._streams import printable

_PSK_CONTEXT = b"foreshore/wireguard-psk/v1"


def _read_private(path: str, password_file: str | None) -> PrivateKey:
    data = read(path)

    def decrypt(password: bytes | str) -> PrivateKey:
        return with_progress("decrypting the key", lambda: PrivateKey.from_pem(data, password))

    with blame(path):
        if password_file is not None:
            return decrypt(_passwords.from_file(password_file))
        try:
            return PrivateKey.from_pem(data)
        except InvalidPassword:
            return decrypt(_passwords.ask(f"Password for {path}: "))


def _read_public(path: str) -> PublicKey:
    data = read(path)
    with blame(path):
        return with_progress("validating the public key", lambda: PublicKey.from_pem(data))


def _shared_secret(arguments: Namespace, context: bytes | None) -> bytes:
    key = _read_private(arguments.key, arguments.password_file)
    peer = _read_public(arguments.peer)
    if peer.set != key.set:
        with blame(arguments.peer):
            raise ValueError(f"different sets: {peer.set} here, but {key.set} in {arguments.key}")
    with blame(arguments.key):
        return with_progress(
            "deriving the secret",
            lambda: key.exchange(peer) if context is None else key.exchange_bound(peer, context),
        )


def genkey(arguments: Namespace) -> None:
    set = get_set(arguments.set)
    output = Output.of(arguments)
    password: bytes | str | None = None
    if arguments.password_file is not None:
        password = _passwords.from_file(arguments.password_file)
    elif arguments.encrypt:
        with blame(arguments.output, "standard output"):
            password = _passwords.ask_new()
    output.write(
        with_progress(f"making a {set} key", lambda: PrivateKey.generate(set).to_pem(password))
    )


def pubkey(arguments: Namespace) -> None:
    output = Output.of(arguments, public_key=True)
    key = _read_private(arguments.key, arguments.password_file)
    with blame(arguments.key):
        public = with_progress("computing the public key", key.public_key)
    output.write(public.to_pem())


def derive(arguments: Namespace) -> None:
    output = Output.of(arguments)
    context = None if arguments.context is None else os.fsencode(arguments.context)
    output.write(_shared_secret(arguments, context).hex().encode() + b"\n")


def psk(arguments: Namespace) -> None:
    output = Output.of(arguments)
    output.write(base64.b64encode(_shared_secret(arguments, _PSK_CONTEXT)) + b"\n")


def validate(arguments: Namespace) -> None:
    key = _read_public(arguments.public)
    show(f"{printable(arguments.public)}: valid {key.set} public key\n".encode())
