"""A progress bar for a notebook or a terminal."""

import html
import sys
import time
from typing import Any

# Shorter work shows no bar.
QUIET_SECONDS = 1.0
CELLS = 24


class ProgressBar:
    def __init__(self) -> None:
        self._began = time.monotonic()
        # A kernel has imported IPython already.
        shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
        self._in_notebook = hasattr(shell, "kernel")
        self._output: Any = None
        self._shown = ""

    def update(self, progress: dict[str, Any] | None) -> None:
        """There are no counts until the first instances are done."""
        seconds = time.monotonic() - self._began
        if seconds < QUIET_SECONDS:
            return
        share, words = 0.0, "working"
        if progress:
            share = progress["done"] / max(1, progress["total"])
            words = "{done:,}/{total:,} on {backend}".format(**progress)
            if "point" in progress:
                words += ", point {index}/{count}".format(**progress["point"])
        words += f", {seconds:.0f} s"
        if self._in_notebook:
            self._display(f'<progress value="{share:.3f}"></progress> {html.escape(words)}')
        else:
            self._print(f"[{'#' * int(CELLS * share):{CELLS}}] {words}")

    def clear(self) -> None:
        if self._shown:
            (self._display if self._in_notebook else self._print)("")

    def _display(self, markup: str) -> None:
        content = {"text/html": markup, "text/plain": ""}
        if self._output is None:
            self._output = sys.modules["IPython.display"].display(content, raw=True, display_id=True)
        elif markup != self._shown:
            self._output.update(content, raw=True)
        self._shown = markup

    def _print(self, line: str) -> None:
        if sys.stderr and sys.stderr.isatty():
            print(f"\r{line:{len(self._shown)}}\r", end="", file=sys.stderr, flush=True)
            self._shown = line
