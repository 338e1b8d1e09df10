"""Finds Node, and has the command answer one request in a process of its own."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import IO, Any

from . import _wire
from ._errors import BackendError, InputError

COMMAND = Path(__file__).parent / "command"
MANIFEST: dict[str, Any] = json.loads((COMMAND / "package.json").read_bytes())
OLDEST_NODE = MANIFEST["engines"]["node"].removeprefix(">=")
# A little longer than the command takes to give up on stopping in good order.
GRACE_SECONDS = 2.5
# A matrix of millions of short rows is within the limits, but outgrows Node's default of 2 to 4 GB.
ROOMY_HEAP = "--max-old-space-size=16384"
# On Windows, a kernel that has no console would open one for each call.
NO_WINDOW = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def _numbers(version: str) -> list[int]:
    return [int(part) for part in re.findall(r"\d+", version)]


@cache
def _version(node: str, _modified: float) -> str:
    asked = subprocess.run([node, "--version"], stdin=subprocess.DEVNULL, capture_output=True, creationflags=NO_WINDOW)
    return asked.stdout.decode(errors="replace").strip()


def find_node() -> str:
    """Looks on the PATH, and beside Python, since a kernel's PATH may lack its own environment."""
    found = "none is on the PATH"
    for folders in (None, os.path.dirname(sys.executable)):
        if node := shutil.which("node", path=folders):
            version = _version(node, os.path.getmtime(node))
            if _numbers(version) >= _numbers(OLDEST_NODE):
                return node
            found = f"{node} is {version or 'not working'}"
    raise BackendError(
        f"avgcase needs Node.js {OLDEST_NODE} or later, and {found}. "
        "Install it from https://nodejs.org, or with: conda install -c conda-forge nodejs"
    )


def ask(request: str, hear: Callable[[dict[str, Any]], None] = lambda _: None, /, **given: Any) -> Any:
    """`hear` gets every message. They come ten times a second, which also lets Windows see an interrupt."""
    command = [find_node(), ROOMY_HEAP, str(COMMAND / "client.js")]
    # The system removes such files when they are closed, even if this process is killed.
    with tempfile.TemporaryFile() as question, tempfile.TemporaryFile() as complaints:
        _wire.write({"request": request, **given}, question)
        question.seek(0)
        process = subprocess.Popen(
            command, stdin=question, stdout=subprocess.PIPE, stderr=complaints, creationflags=NO_WINDOW
        )
        assert process.stdout
        try:
            for message in _wire.read(process.stdout):
                hear(message)
                if "answer" in message:
                    return message["answer"]
                if error := message.get("error"):
                    raise InputError(**error) if "field" in error else BackendError(error["reason"])
        finally:
            _end(process, process.stdout)
        complaints.seek(0)
        said = complaints.read().decode(errors="replace").strip()
        raise BackendError(f"Node ended with status {process.returncode} before it answered.\n{said}".strip())


def _end(process: "subprocess.Popen[bytes]", messages: IO[bytes]) -> None:
    """The command stops, and saves its checkpoint, when nobody reads its messages."""
    try:
        messages.close()
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(GRACE_SECONDS)
    finally:
        process.kill()
        process.wait()
