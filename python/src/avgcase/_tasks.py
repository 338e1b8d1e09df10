"""A function for each task. None of them knows a key of the spec: the command checks those."""

import os
import warnings
from collections.abc import Callable, Mapping
from typing import Any

from ._errors import AvgcaseWarning, InputError
from ._inputs import keywords, plain
from ._node import ask
from ._progress import ProgressBar
from ._record import Record
from ._result import Result

Spec = Mapping[str, Any] | Record | str | os.PathLike[str] | None
Progress = bool | Callable[[Record], object]


def _compute(request: str, spec: Spec, keys: dict[str, Any], progress: Progress, **more: Any) -> Result:
    if not (isinstance(progress, bool) or callable(progress)):
        raise InputError("progress", f"expected True, False or a function, got {progress!r:.60}")
    bar = ProgressBar()
    warned: set[str] = set()
    reported = None

    def warn(text: str, depth: int) -> None:
        """`depth` counts the frames up to the user's own line."""
        if text not in warned:
            warned.add(text)
            bar.clear()
            warnings.warn(text, AvgcaseWarning, stacklevel=depth)

    def hear(message: dict[str, Any]) -> None:
        nonlocal reported
        if "warning" in message:
            warn(message["warning"], 6)
        elif progress is True:
            bar.update(message.get("progress"))
        elif progress and message.get("progress", reported) != reported:
            reported = message["progress"]
            progress(Record(reported))

    try:
        answer = ask(request, hear, spec=plain(spec, ""), keys=keywords(keys), **more)
    finally:
        bar.clear()
    for text in answer["result"]["warnings"]:
        warn(text, 4)
    return Result(answer["result"], answer["text"])


def run(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Runs the task that the spec names, by default `estimate`. The function of each task takes the same arguments.

    `spec` is a dict, a result to run again, or the path of either as JSON. `keys` take the place of its values. They
    may also be the options `backend`, `threads`, `audit`, `checkpoint` and `queue`. `progress=False` hides the bar, and
    a function gets `done`, `total` and `backend` in its place.
    """
    return _compute("run", spec, keys, progress)


def estimate(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Runs `methods` on random instances of a `problem`, and gives their distance to the solutions. See `run`."""
    return _compute("run", spec, keys, progress, task="estimate")


def spectrum(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Samples the eigenvalues of a `problem`, beside its limit law. See `run`."""
    return _compute("run", spec, keys, progress, task="spectrum")


def fit(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Finds the fixed coefficients with the least mean dist² on a `problem`, and validates them. See `run`."""
    return _compute("run", spec, keys, progress, task="fit")


def tune(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Finds the best values, within the ranges of `over`, for a `method` on a `problem`. See `run`."""
    return _compute("run", spec, keys, progress, task="tune")


def solve(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Solves `matrix` x = `rhs`, or a bilinear `game`, in f64, and says why it stopped. See `run`."""
    return _compute("run", spec, keys, progress, task="solve")


def regret(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Runs online `learners` many times on some `losses`, and gives their regret beside its bound. See `run`."""
    return _compute("run", spec, keys, progress, task="regret")


def equilibrium(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Solves min over `x`, max over `y` of a `payoff`, and bounds the game's value. See `run`."""
    return _compute("run", spec, keys, progress, task="equilibrium")


def certify(spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """Bounds what two `strategies` guarantee in a game, and gives the best replies to them. See `run`."""
    return _compute("run", spec, keys, progress, task="certify")


def sweep(values: Mapping[str, Any], spec: Spec = None, /, *, progress: Progress = True, **keys: Any) -> Result:
    """`run` for every combination of `values`, such as `{"problem.rows": [32, 64]}`. Any task takes `sweep=` too."""
    return _compute("run", spec, {**keys, "sweep": values}, progress)


def replay(spec: Spec, /, instance: int, **keys: Any) -> Result:
    """One instance of an estimate: its matrix, its start and its curves."""
    return _compute("replay", spec, keys, True, task="estimate", instance=plain(instance, "instance"))


def load(path: str | os.PathLike[str]) -> Result:
    """Opens a result that `save`, the command or the library wrote as JSON."""
    answer = ask("load", path=os.fsdecode(path))
    return Result(answer["result"], answer["text"])


def devices() -> list[dict[str, Any]]:
    """The back ends, each with `available`, `auto` and `detail`: its device, or why it is missing."""
    return list(ask("devices"))
