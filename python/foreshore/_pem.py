"""PEM armour, as mail, editors and configuration files leave it."""

import base64
import binascii
import re
from typing import NamedTuple

from ._errors import InvalidKey

MAX_FILE_BYTES = 1 << 20
TOO_LARGE = f"larger than the limit of {MAX_FILE_BYTES >> 20} MiB"

# A mail signed with OpenPGP has "- " before each line that starts with a dash.
_BLOCK = re.compile(rb"-----BEGIN ([A-Z0-9 ]{1,32} KEY)-----([^-]*)((?:- )?-----END \1-----)?")
_BYTE_ORDER_MARK = re.compile(rb"\A(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)")
# White space, quotation marks of mail, JSON's backslash, and no-break spaces in UTF-8 or Latin-1.
_FILLER = b" \t\r\n\v\f>\\\xc2\xa0"


class Block(NamedTuple):
    label: str
    body: bytes
    whole: bool

    def der(self) -> bytes:
        if not self.whole:
            raise InvalidKey("the PEM block is cut short or damaged")
        try:
            return base64.b64decode(self.body + b"=" * (-len(self.body) % 4), validate=True)
        except binascii.Error:
            raise InvalidKey("the PEM block is damaged: it is not base64") from None


def encode(label: str, der: bytes) -> bytes:
    body = base64.b64encode(der)
    lines = [body[start : start + 64] for start in range(0, len(body), 64)]
    return b"\n".join(
        [f"-----BEGIN {label}-----".encode(), *lines, f"-----END {label}-----\n".encode()]
    )


def _text(data: bytes) -> bytes:
    # PEM is ASCII, so without its zero bytes the UTF-16 of a PowerShell redirection is too.
    return _BYTE_ORDER_MARK.sub(b"", data).replace(b"\0", b"")


def blocks(data: bytes) -> list[Block]:
    """The distinct key blocks. Those that start a line come first: OpenSSL sees no others."""
    text = b"\n" + _text(data)
    matches = sorted(
        _BLOCK.finditer(text), key=lambda match: text[match.start() - 1] not in b"\r\n"
    )
    found = (Block(match[1].decode(), _base64_in(match[2]), bool(match[3])) for match in matches)
    return list(dict.fromkeys(block for block in found if block.body or block.whole))


def _base64_in(body: bytes) -> bytes:
    return body.replace(rb"\r", b"").replace(rb"\n", b"").translate(None, _FILLER).rstrip(b"=")


def has_other_text(data: bytes) -> bool:
    return bool(_BLOCK.sub(b"", _text(data)).strip())
