"""From Python's values to JSON's, and to arrays of finite numbers. What they mean is for the command to judge."""

import math
import numbers
import os
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import InputError
from ._record import Record, camel_case

# Node holds no longer list.
MOST_NUMBERS = 10**8
# No task takes more, and in Node each row is a list of its own, so that more could fill its memory.
MOST_ROWS = 2**24
NUMERIC = "biufc"


def keywords(given: Mapping[str, Any]) -> dict[str, Any]:
    """None asks for the default. Keys inside a value stay as they are, since some are the user's own names."""
    keys: dict[str, Any] = {}
    for name, value in given.items():
        key = camel_case(name)
        if value is not None:
            if key in keys:
                raise InputError(key, "is given twice, in two spellings")
            keys[key] = plain(value, key)
    return keys


def plain(value: Any, field: str) -> Any:
    """Other libraries' types are known by their methods, so that none of those libraries is imported."""
    if isinstance(value, Record):
        return value._data
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, numbers.Complex) and not isinstance(value, np.timedelta64):
        return _number(value, field)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    # Before dicts, since one of SciPy's formats is a dict too.
    if hasattr(value, "tocsr"):
        return _sparse(value, field)
    if isinstance(value, Mapping):
        for key in value:
            if not isinstance(key, str):
                raise InputError(field or "spec", f"keys must be text, got {key!r}")
        return {key: plain(item, f"{field}.{key}" if field else key) for key, item in value.items()}
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray):
        return [plain(item, f"{field}[{index}]") for index, item in enumerate(value)]
    if hasattr(value, "columns") and hasattr(value, "infer_objects"):
        return _array(_numbers_of_frame(value, field), field)
    if hasattr(value, "__array__"):
        return _array(np.asanyarray(value), field)
    if callable(value):
        raise InputError(field, "a Python function cannot run in Node; give a formula, a rule or a matrix")
    raise InputError(field or "spec", f"expected numbers, text, a list, a dict, an array or a path, got {value!r:.60}")


def _number(value: numbers.Complex, field: str) -> Any:
    if isinstance(value, numbers.Integral):
        return int(value)
    if not isinstance(value, numbers.Real):
        return {"$complex": plain([value.real, value.imag], field)}
    if not math.isfinite(value):
        raise InputError(field, f"expected a finite number, got {value}")
    return float(value)


def _array(array: NDArray[Any], field: str) -> Any:
    if np.ma.is_masked(array):
        raise InputError(field, "has masked entries; fill them, or leave out their rows")
    if array.size > MOST_NUMBERS:
        raise InputError(field, f"may have {MOST_NUMBERS:,} numbers, got {array.size:,}")
    if (rows := math.prod(array.shape[:-1])) > MOST_ROWS:
        raise InputError(field, f"may have {MOST_ROWS:,} rows, got {rows:,}")
    if array.dtype.kind in "OUT":
        return plain(array.tolist(), field)
    if array.dtype.kind not in NUMERIC:
        raise InputError(field, f"expected numbers, got an array of {array.dtype}")
    if array.ndim == 0:
        return plain(array[()], field)
    is_complex = array.dtype.kind == "c"
    array = np.asarray(array, complex if is_complex else float)
    finite = np.isfinite(array)
    if not finite.all():
        at = np.unravel_index(np.argmin(finite), array.shape)
        raise InputError(field + "".join(f"[{i}]" for i in at), f"expected a finite number, got {array[at]}")
    return {"$complex": np.stack([array.real, array.imag], axis=-1)} if is_complex else array


def _numbers_of_frame(frame: Any, field: str) -> NDArray[Any]:
    kinds = frame.infer_objects().dtypes
    for name, dtype in kinds.items():
        if dtype.kind not in NUMERIC:
            raise InputError(field, f"the column {name!r} holds {dtype}, not numbers; drop it, or make it the index")
    number = complex if any(dtype.kind == "c" for dtype in kinds) else float
    return np.asarray(frame.astype(number))


def _sparse(given: Any, field: str) -> Any:
    if len(given.shape) != 2:
        return _array(given.toarray(), field)
    if given.dtype.kind == "c":
        raise InputError(field, "is complex; a matrix must be real")
    # Entries in one place add up. The matrix's own `astype` would add them first, where they may overflow.
    entries = given.tocoo(copy=True)
    entries.data = entries.data.astype(float)
    matrix = entries.tocsr()
    for at in np.flatnonzero(~np.isfinite(matrix.data))[:1]:
        row = np.searchsorted(matrix.indptr, at, side="right") - 1
        raise InputError(f"{field}[{row}][{matrix.indices[at]}]", f"expected a finite number, got {matrix.data[at]}")
    parts = {name: _array(getattr(matrix, name), field) for name in ("indptr", "indices", "data")}
    return {"$sparse": {"shape": plain(matrix.shape, field), **parts}}
