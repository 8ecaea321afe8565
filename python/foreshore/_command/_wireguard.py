"""Giving pre-shared keys to a running interface, through `wg`."""

import os
import re
import subprocess

from ._files import FileError, ascii_text, blame, read
from ._peers import WIREGUARD_SUFFIX, Peer

# wg-quick's rule, less the words that `wg show` and options would take for their own.
_NAME = re.compile(r"(?!-|(all|interfaces|help)\Z)[a-zA-Z0-9_=+.-]{1,15}")
_PUBLIC_KEY = re.compile(rb"[A-Za-z0-9+/]{43}=")


def _wg(*words: str, input: bytes = b"") -> str:
    try:
        result = subprocess.run(["wg", *words], input=input, capture_output=True, check=False)
    except OSError as error:
        raise FileError(f"wg: {error.strerror}; it comes with wireguard-tools") from None
    if result.returncode:
        cause = " ".join(result.stderr.decode(errors="replace").split())
        raise ValueError(f"wg {words[0]} {words[1]} failed: {cause}")
    return result.stdout.decode()


class Interface:
    def __init__(self, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise ValueError(f"{name}: not the name of a WireGuard interface")
        self.name = name
        self.peers = set(_wg("show", name, "peers").split())

    def public_key_of(self, peer: Peer) -> str:
        """From the file beside the peer's."""
        path = os.path.splitext(peer.path)[0] + WIREGUARD_SUFFIX
        text = ascii_text(read(path))
        with blame(path):
            if not _PUBLIC_KEY.fullmatch(text):
                raise ValueError("not a WireGuard public key, as `wg pubkey` prints one")
            # `wg set` would add it.
            if text.decode() not in self.peers:
                raise ValueError(f"{self.name} has no peer with this key")
        return text.decode()

    def apply(self, public_key: str, psk: bytes) -> None:
        # Not `wg addconf`, which empties the allowed addresses of every peer that it names.
        _wg("set", self.name, "peer", public_key, "preshared-key", "/dev/stdin", input=psk)
