"""Runs each page's Python blocks, and its shell blocks that start with `foreshore `, in order."""

import os
import sys
from pathlib import Path

import pytest
from support import COMMAND, blocks, run


@pytest.mark.parametrize(
    "page", ["README.md", "docs/python.md", "docs/encrypted-files.md", "docs/highctidh.md"]
)
def test_python_blocks(page):
    program = "\n".join(blocks(page, "python"))
    assert "foreshore" in program
    run(sys.executable, "-W", "error", "-c", program)


@pytest.mark.parametrize(
    "page",
    ["README.md", "docs/command.md", "docs/wireguard.md", "docs/encrypted-files.md"],
)
def test_command_blocks(page):
    script = "".join(block for block in blocks(page, "sh") if block.startswith("foreshore "))
    assert script
    path = f"{Path(COMMAND).parent}{os.pathsep}{os.environ['PATH']}"
    run("bash", "-euo", "pipefail", "-c", script, env={"PATH": path})
