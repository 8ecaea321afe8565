"""The standard streams."""

import contextlib
import os


def occupy() -> None:
    """Fills each closed stream with one that fails, so that no file of ours takes its number."""
    for number, wrong_way in enumerate((os.O_WRONLY, os.O_RDONLY, os.O_RDONLY)):
        try:
            os.fstat(number)
        except OSError:
            os.open(os.devnull, wrong_way)


def printable(text: str) -> str:
    """One line, without the control characters that a file's name may hold."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def tell(text: str) -> None:
    # Not print(), which falls back on standard output, where a key is expected.
    with contextlib.suppress(OSError):
        os.write(2, os.fsencode(text))


def complain(message: object) -> None:
    tell(f"foreshore: {printable(str(message))}\n")
