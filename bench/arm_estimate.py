"""Estimates ref's cycles over the NEON kernels', for doubling a point, with no ARM machine.

QEMU lists the instructions that run, and llvm-mca schedules them on its model of each core. It
assumes that every load hits the cache and waits for no store, and that no branch is mispredicted.
"""

from __future__ import annotations

import argparse
import re
import shlex
import subprocess
import tempfile
from pathlib import Path

# Bits and two-adicity of the primes of highctidh512, highctidh1024, dctidh2048p194, highctidh2048
# and dctidh4096.
FIELDS = ("511:2", "1020:2", "2047:387", "2047:2", "4095:1728")
CORES = ("neoverse-n1", "neoverse-n2", "neoverse-v2", "cortex-a72", "cortex-a55", "apple-m1")


def _output(*command: str | Path, text: str = "") -> str:
    return subprocess.run(command, input=text, text=True, check=True, capture_output=True).stdout


def _instructions(program: Path) -> tuple[dict[int, str], int]:
    """Each address's instruction, and the address of the mark. Calls become plain branches, since
    llvm-mca charges a call 100 cycles."""
    listing = _output("aarch64-linux-gnu-objdump", "-d", "--no-show-raw-insn", program)
    found = {}
    for address, text in re.findall(r"^ +(\w+):\t(.*)$", listing, re.MULTILINE):
        plain = re.sub(r"\w+ <.*", ".", text.partition("//")[0])
        found[int(address, 16)] = "b ." if re.match(r"(bl|blr|ret)\b", plain) else plain
    (mark,) = re.findall(r"^(\w+) <trace_mark>:", listing, re.MULTILINE)
    return found, int(mark, 16)


def _trace(program: Path, mark: int, kernels: str, field: str) -> list[int]:
    """The addresses that run between the marks."""
    log = program.with_suffix(".log")
    one_by_one = "-one-insn-per-tb"
    if one_by_one not in _output("qemu-aarch64", "-h"):
        one_by_one = "-singlestep"
    logging = (one_by_one, "-d", "exec,nochain", "-D", str(log))
    _output("qemu-aarch64", *logging, program, kernels, *field.split(":"))
    addresses = [int(x, 16) for x in re.findall(r"\[\w+/(\w+)/", log.read_text())]
    start = addresses.index(mark)
    return addresses[start : addresses.index(mark, start + 1)]


def _cycles(mca: str, core: str, code: list[str]) -> int:
    views = ("--all-views=false", "--summary-view")
    target = ("-mtriple=aarch64", f"-mcpu={core}")
    report = _output(mca, *target, "-iterations=1", *views, text="\n".join(code))
    totals = dict(re.findall(r"^(Instructions|Total Cycles): +(\d+)", report, re.MULTILINE))
    if int(totals["Instructions"]) != len(code):
        raise RuntimeError(f"{mca} skipped some instructions")
    return int(totals["Total Cycles"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fields", nargs="*", default=FIELDS, metavar="BITS:TWO_ADICITY")
    parser.add_argument("--cores", nargs="+", default=CORES)
    parser.add_argument("--compiler", default="aarch64-linux-gnu-gcc")
    parser.add_argument("--mca", default="llvm-mca-19", help="older ones lack Neoverse models")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        program, source = Path(scratch, "trace"), Path(__file__).with_name("arm_trace.c")
        _output(*shlex.split(options.compiler), "-O2", "-static", source, "-o", program)
        instructions, mark = _instructions(program)
        print(f"{'field':10}" + "".join(f"{name:>20}" for name in ("instructions", *options.cores)))
        for field in options.fields:
            codes = [
                [instructions[address] for address in _trace(program, mark, kernels, field)]
                for kernels in ("ref", "narrow")
            ]
            pairs = [[len(code) for code in codes]]
            pairs += [
                [_cycles(options.mca, core, code) for code in codes] for core in options.cores
            ]
            cells = (f"{ref}/{neon} = {ref / neon:.2f}" for ref, neon in pairs)
            print(f"{field:10}" + "".join(f" {cell:>19}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
