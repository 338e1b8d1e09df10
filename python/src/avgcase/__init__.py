"""How fast a solver converges on a typical problem, and which is best on average.

This client computes nothing. It drives the avgcase command, which it holds, and which needs Node.
"""

from ._errors import AvgcaseWarning, BackendError, InputError
from ._node import MANIFEST
from ._record import Record
from ._result import Result
from ._tasks import (
    certify,
    devices,
    equilibrium,
    estimate,
    fit,
    load,
    regret,
    replay,
    run,
    solve,
    spectrum,
    sweep,
    tune,
)

__version__: str = MANIFEST["version"]

__all__ = [
    "AvgcaseWarning",
    "BackendError",
    "InputError",
    "Record",
    "Result",
    "certify",
    "devices",
    "equilibrium",
    "estimate",
    "fit",
    "load",
    "regret",
    "replay",
    "run",
    "solve",
    "spectrum",
    "sweep",
    "tune",
]

# Tracebacks and pickles then hold the public names, which stay when the files move.
for _public in (AvgcaseWarning, BackendError, InputError, Record, Result):
    _public.__module__ = __name__
