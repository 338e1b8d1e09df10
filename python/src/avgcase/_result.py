"""A task's result, and the forms in which the command shows it."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._inputs import keywords
from ._node import ask
from ._record import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame


class Result(Record):
    """Its attributes are the keys of the JSON. `result[label]` is the method or learner with that label."""

    def __init__(self, data: dict[str, Any], text: str | None = None) -> None:
        super().__init__(data)
        self._text = text

    def __getitem__(self, key: str) -> Any:
        labelled = self._labelled()
        return labelled[key] if key in labelled else super().__getitem__(key)

    def __contains__(self, key: object) -> bool:
        return key in self._names()

    def to_dataframe(self) -> "DataFrame":
        """The long form that the command writes as CSV. It needs pandas."""
        import pandas

        header, *rows = ask("records", result=self._data)
        frame = pandas.DataFrame(rows, columns=header)
        # pandas takes for objects a column that is empty, or has a whole number beyond 64 bits.
        for name in frame.columns[frame.dtypes == "object"]:
            if not any(isinstance(cell, str) for cell in frame[name]):
                frame[name] = frame[name].astype(float)
        return frame

    def plot(self, ax: "Axes | Sequence[Axes] | None" = None, **choices: Any) -> Any:
        """Draws the command's figure with Matplotlib, on `ax` or in a new figure.

        `choices` are `x`, `x_scale`, `y`, `statistic` and `order`. A figure with several panels takes as many axes, or
        shares the place of one. Returns the axes, or an array of them.
        """
        from ._drawing import draw

        return draw(lambda size: ask("picture", result=self._data, choices=keywords(choices), size=size), ax)

    def save(self, path: str | os.PathLike[str], **choices: Any) -> None:
        """Writes a .json, .csv, .svg or .html file. A figure takes the `choices` of `plot`, `width` and `theme`."""
        ask("save", result=self._data, choices=keywords(choices), path=os.fsdecode(path))

    def __reduce__(self) -> tuple[Any, ...]:
        return Result, (self._data, self._text)

    def __repr__(self) -> str:
        if self._text is None:
            self._text = ask("text", result=self._data)
        return self._text.rstrip()

    def _repr_html_(self) -> str:
        return self._html

    @cached_property
    def _html(self) -> str:
        return str(ask("html", result=self._data))

    def _labelled(self) -> dict[str, Record]:
        lists = [Record.__getitem__(self, key) for key in ("methods", "learners") if key in self._data]
        return {entry.label: entry for entries in lists for entry in entries}

    def _names(self) -> list[str]:
        return [*self._labelled(), *self._data]
