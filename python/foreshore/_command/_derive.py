"""`foreshore derive`."""

import os
from argparse import Namespace
from typing import cast

from .. import HybridPrivateKey, HybridPublicKey, PublicKey
from .._kinds import AnyPrivateKey, AnyPublicKey
from . import _load
from ._files import blame
from ._output import Output
from ._progress import with_progress


def _exchange(key: AnyPrivateKey, peer: AnyPublicKey, context: bytes | None) -> bytes:
    if isinstance(key, HybridPrivateKey):
        return key.exchange(cast(HybridPublicKey, peer), context or b"")
    peer = cast(PublicKey, peer)
    return key.exchange(peer) if context is None else key.exchange_bound(peer, context)


def run(arguments: Namespace) -> None:
    output = Output.of(arguments)
    context = None if arguments.context is None else os.fsencode(arguments.context)
    key, peer = _load.pair(arguments.key, arguments.password_file, arguments.peer)
    with blame(arguments.key):
        secret = with_progress("deriving the secret", lambda: _exchange(key, peer, context))
    output.write(secret.hex().encode() + b"\n")
