"""The command `foreshore`."""

from . import _inputs, _signals, _streams
from ._arguments import parser
from ._files import STANDARD


def main() -> int:
    _streams.occupy()
    try:
        with _signals.stoppable():
            arguments = parser().parse_args()
            if _inputs.named_in(arguments).count(STANDARD) > 1:
                raise ValueError("standard input: it can stand for only one file")
            return arguments.run(arguments) or 0
    except BrokenPipeError:
        pass
    except MemoryError:
        _streams.complain("out of memory")
    except (ValueError, OSError) as error:
        _streams.complain(error)
    return 1
