"""Draws the command's description of a picture, from `src/plot/plain.ts`, with Matplotlib."""

import math
import textwrap
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import LogFormatter, MaxNLocator

from ._errors import InputError

Mark = dict[str, Any]

# The description is in CSS pixels.
PIXELS_PER_INCH = 96
POINT = 72 / PIXELS_PER_INCH
PANEL_INCHES = (4.6, 3.6)
LEGEND_INCHES = 2.4
# Matplotlib puts a tick past the end of a log axis, and fails if that overflows. Diverging methods get so far.
FAR = 1e100
SYMBOLS = {"circle": "o", "square": "s", "triangle": "^", "diamond2": "D"}
ANCHORS = {"start": "left", "middle": "center", "end": "right"}


def draw(describe: Callable[[list[float]], dict[str, Any]], given: Any) -> Any:
    """`describe` takes the size of a panel, in pixels."""
    axes = [] if given is None else list(np.ravel(given))
    if not all(isinstance(ax, Axes) for ax in axes) or (given is not None and not axes):
        raise InputError("ax", f"expected Matplotlib's axes, or a list of them, got {given!r:.60}")
    inches = axes[0].bbox.size / axes[0].figure.dpi if axes else 0.8 * np.array(PANEL_INCHES)
    picture = describe((inches * PIXELS_PER_INCH).tolist())
    panels = picture["panels"]
    axes = _arranged(axes, len(panels))
    for ax, panel in zip(axes, panels, strict=True):
        _panel(ax, panel)

    # Characters in a line of small type.
    width = int(13 * (axes[0].figure.get_figwidth() if given is None else inches[0]))
    title, notes = ("\n".join(textwrap.fill(line, width) for line in picture[part]) for part in ("title", "notes"))
    if given is None:
        figure = axes[0].figure
        figure.suptitle(_literal(title), fontsize="medium")
        figure.supxlabel(_literal(notes), fontsize="small")
        corner = axes[axes[0].get_gridspec().ncols - 1]
        beside = 1.02 + max(panel["right"] for panel in panels) / (inches[0] * PIXELS_PER_INCH)
        _legend(corner, picture["legend"], loc="upper left", bbox_to_anchor=(beside, 1), frameon=False)
    elif len(axes) == 1:
        _title(axes[0], "\n".join(filter(None, [title, panels[0]["title"], notes])), panels[0])
        _legend(axes[0], picture["legend"], loc="best")
    else:
        under = {"xy": (0.5, 0), "xycoords": axes[-1].xaxis.label, "xytext": (0, -4), "textcoords": "offset points"}
        axes[-1].annotate(_literal(notes), ha="center", va="top", fontsize="x-small", **under)
        _legend(axes[-1], picture["legend"], loc="best")
    return axes[0] if len(axes) == 1 else np.array(axes)


def _arranged(axes: list[Any], count: int) -> list[Any]:
    """As many axes as there are panels: the caller's, a division of the caller's one, or those of a new figure."""
    if len(axes) == count:
        return axes
    columns = count if count <= 3 else math.ceil(count**0.5)
    rows = math.ceil(count / columns)
    if not axes:
        from matplotlib import pyplot

        size = (columns * PANEL_INCHES[0] + LEGEND_INCHES, rows * PANEL_INCHES[1] + 0.8)
        figure = pyplot.figure(figsize=size, layout="constrained")
        grid = figure.add_gridspec(rows, columns)
        return [figure.add_subplot(grid[index]) for index in range(count)]
    place = getattr(axes[0], "get_subplotspec", lambda: None)()
    if len(axes) > 1 or place is None:
        raise InputError("ax", f"expected one for each of this figure's {count} panels, got {len(axes)}")
    grid = place.subgridspec(rows, columns)
    axes[0].set_subplotspec(grid[0])
    return axes + [axes[0].figure.add_subplot(grid[index]) for index in range(1, count)]


def _literal(text: str) -> str:
    """Matplotlib would typeset what stands between two dollar signs."""
    return text.replace("$", r"\$")


def _title(ax: Axes, text: str, panel: dict[str, Any]) -> None:
    # With a place of its own, the title clears the marks above the frame.
    ax.set_title(_literal(text), fontsize="small", y=1, pad=6 + POINT * panel["top"])


def _panel(ax: Axes, panel: dict[str, Any]) -> None:
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        wanted = panel[name]
        scale = "log" if wanted.get("log") else "linear"
        ax.set(**{f"{name}scale": scale})
        ax.set(**{f"{name}lim": wanted["range"], f"{name}label": _literal(wanted["title"])})
        if wanted["names"]:
            axis.set_ticks([at for at, _ in wanted["names"]], [_literal(text) for _, text in wanted["names"]])
        elif wanted.get("whole") and scale == "linear":
            axis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5, 10], integer=True))
        elif scale == "log" and wanted["range"][1] > FAR:
            low, high = np.log10(wanted["range"])
            powers = np.array(MaxNLocator(integer=True).tick_values(low, high))
            axis.set_ticks(10 ** powers[(low <= powers) & (powers <= high)])
            axis.set_ticks([], minor=True)
        elif name == "x" and scale == "log" and wanted["range"][1] < 10 * wanted["range"][0]:
            # As powers of ten, the labels of so short an axis would run together.
            axis.set_major_formatter(LogFormatter())
            axis.set_minor_formatter(LogFormatter())
    if panel["isPlane"]:
        ax.set_aspect("equal")
    if panel["title"]:
        _title(ax, textwrap.fill(panel["title"], 50), panel)
    # Matplotlib would otherwise stack the marks by their kind.
    marks = [(mark, True) for mark in panel["marks"]] + [(mark, False) for mark in panel["outside"]]
    for index, (mark, is_clipped) in enumerate(marks):
        _mark(ax, mark, {"zorder": 1 + index / len(marks)}, is_clipped)


def _colour(mark: Mark, name: str) -> Any:
    """Of the fill or the stroke: one colour, or a list of them."""
    css = mark.get(name, "none")
    if isinstance(css, list):
        return [_colour({**mark, name: each}, name) for each in css]
    colour: Any = [int(part) / 255 for part in css[4:-1].split(",")] if css.startswith("rgb(") else css
    return to_rgba(colour, mark.get(f"{name}Opacity"))


def _stroke(mark: Mark) -> dict[str, Any]:
    width = mark.get("strokeWidth", 1.5)
    # Matplotlib measures dashes in widths of the line, and a round cap makes a dot of a short one.
    dashes = [float(length) / width for length in mark.get("strokeDasharray", "").split()]
    style = {"linestyle": (0, dashes), "dash_capstyle": mark.get("strokeLinecap", "round")} if dashes else {}
    return {"color": _colour(mark, "stroke"), "linewidth": POINT * width, **style}


def _mark(ax: Axes, mark: Mark, order: dict[str, Any], is_clipped: bool) -> None:
    kind = mark["kind"]
    x, y, x1, x2, y1, y2 = (np.array(mark.get(name), float) for name in ("x", "y", "x1", "x2", "y1", "y2"))
    fill, stroke = _colour(mark, "fill"), _colour(mark, "stroke")
    width = POINT * mark.get("strokeWidth", 1.5)
    if kind == "line":
        if "fill" in mark:
            ax.fill(x, y, facecolor=fill, edgecolor="none", **order)
        if mark.get("stroke") != "none":
            ax.plot(x, y, label=_literal(mark.get("series", "")), **_stroke(mark), **order)
    elif kind == "dot":
        sizes = (2 * POINT * np.array(mark["r"])) ** 2
        symbol = SYMBOLS[mark.get("symbol", "circle")]
        ax.scatter(x, y, sizes, marker=symbol, facecolors=[fill], edgecolors=[stroke], linewidths=width, **order)
    elif kind == "cloud":
        ax.scatter(x, y, 2 if len(x) > 500 else 9, color=stroke, alpha=0.75, linewidths=0, **order)
    elif kind == "ruleX":
        ax.vlines(x, y1, y2, colors=[stroke], linewidths=width, clip_on=is_clipped, **order)
    elif kind == "ruleY":
        ax.hlines(y, x1, x2, colors=[stroke], linewidths=width, clip_on=is_clipped, **order)
    elif kind == "rect":
        corners = np.array([[x1, y1], [x2, y1], [x2, y2], [x1, y2]]).transpose(2, 0, 1)
        ax.add_collection(PolyCollection(list(corners), facecolors=fill, antialiaseds=False, **order))
    elif kind == "contour":
        values = np.reshape(mark["values"], (mark["height"], mark["width"]))
        levels = [*mark["thresholds"], max(values.max(), 2 * mark["thresholds"][-1] - mark["thresholds"][-2])]
        extent = (mark["x1"], mark["x2"], mark["y1"], mark["y2"])
        ax.contourf(values, levels=levels, colors=fill, origin="lower", extent=extent, **order)
    elif kind == "text":
        style = {"color": fill, "fontsize": POINT * mark["fontSize"], "rotation": -mark.get("rotate", 0), **order}
        style |= {"ha": ANCHORS[mark.get("textAnchor", "middle")], "va": "center", "annotation_clip": False}
        for text, at_x, at_y in zip(mark["text"], x, y, strict=True):
            ax.annotate(
                _literal(text), (at_x, at_y), (POINT * mark.get("dx", 0), 0), textcoords="offset points", **style
            )
    else:
        raise NotImplementedError(f"no way to draw a mark of the kind {kind}")


def _swatch(key: Mark) -> Line2D | Patch:
    if key["kind"] == "rect":
        return Patch(facecolor=_colour(key, "fill"), edgecolor=_colour(key, "stroke"), linewidth=0.5)
    if key["kind"] == "dot":
        return Line2D([], [], linestyle="none", marker="o", markersize=5, color=_colour(key, "fill"))
    symbol = SYMBOLS.get(key.get("symbol", ""), "none")
    return Line2D([], [], marker=symbol, markersize=4.5, markerfacecolor=_colour(key, "fill"), **_stroke(key))


def _legend(ax: Axes, keys: list[Mark], **place: Any) -> None:
    if keys:
        # The words go in afterwards, since Matplotlib drops a label that starts with an underscore.
        legend = ax.legend([_swatch(key) for key in keys], ["key"] * len(keys), fontsize="small", **place)
        for text, key in zip(legend.get_texts(), keys, strict=True):
            text.set_text(_literal(textwrap.fill(key["label"], 36)))
