"""Test programs, compiled on demand and kept until a source or a flag changes."""

from __future__ import annotations

import fcntl
import hashlib
import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

from . import BUILD, CC, ROOT, MissingTool, require_tool, run

WARNINGS = ("-Wall", "-Wextra", "-Wshadow")


@dataclass(frozen=True)
class Build:
    """Paths are relative to the repository."""

    name: str
    sources: tuple[str, ...]
    flags: tuple[str, ...] = ("-O2",)
    libraries: tuple[str, ...] = ()
    headers: tuple[str, ...] = ()  # of other packages: without them, the case is skipped
    tools: tuple[str, ...] = ()  # likewise, programs
    compiler: tuple[str, ...] = CC

    def _require(self, output: Path) -> None:
        for tool in (self.compiler[0], *self.tools):
            require_tool(tool)
        needs = [flag for flag in self.flags if flag.startswith("-fsanitize=")]
        program = "".join(f"#include <{header}>\n" for header in self.headers) + "int main(void){}"
        command = [*self.compiler, *needs, "-xc", "-", *self.libraries, "-o", f"{output}.trial"]
        wanted = " ".join([*self.headers, *needs])
        if (
            wanted
            and subprocess.run(command, input=program.encode(), capture_output=True).returncode
        ):
            raise MissingTool(f"{self.compiler[0]} lacks {wanted}")

    def _digest(self, inputs: list[str]) -> str:
        digest = hashlib.sha256(repr(self).encode())
        for path in (ROOT / name for name in inputs):
            digest.update(path.read_bytes() if path.is_file() else b"gone")
        return digest.hexdigest()

    def path(self) -> Path:
        output = BUILD / self.name
        output.parent.mkdir(parents=True, exist_ok=True)
        with open(f"{output}.inputs", "a+") as record:
            fcntl.flock(record, fcntl.LOCK_EX)
            record.seek(0)
            digest, inputs = json.loads(record.read() or "[null, []]")
            if not output.exists() or digest != self._digest(inputs):
                self._require(output)
                command = (*self.compiler, "-std=gnu11", *WARNINGS, *self.flags, *self.sources)
                words = run(*command, "-w", "-MM", cwd=ROOT).split()
                inputs = sorted({word for word in words if word.endswith((".c", ".cpp", ".h"))})
                digest = self._digest(inputs)
                print(run(*command, *self.libraries, "-o", output, cwd=ROOT), end="")
                record.truncate(0)
                json.dump([digest, inputs], record)
        return output
