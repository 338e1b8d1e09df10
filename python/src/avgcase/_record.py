"""The objects of a result's JSON, with their keys as attributes and their lists of numbers as arrays."""

import contextlib
import reprlib
from collections.abc import Iterator, KeysView
from typing import Any

import numpy as np

# JSON does not tell 1 from 1.0. Lists under these keys count or index; all others are floats, whatever their values.
WHOLE = {"steps", "rounds", "counts", "matvecs", "heldOut", "shape", "indptr", "indices"}


def camel_case(name: str) -> str:
    """`halt_on` is `haltOn`, and `from_` is `from`."""
    first, *rest = name.split("_")
    return first + "".join(word[:1].upper() + word[1:] for word in rest)


def _is_numbers(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_numbers, value))
    return value is None or type(value) in (int, float, np.ndarray)


def _as_json(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _as_json(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_as_json(item) for item in value]
    if isinstance(value, np.ndarray):
        is_whole = np.all((value == value.round()) & (np.abs(value) <= 2**53))
        return (value.astype(np.int64) if is_whole else value).tolist()
    return value


class Record:
    """Part of a result. `record.reliable_until`, `record.reliableUntil` and `record["reliableUntil"]` are the same."""

    def __init__(self, data: dict[str, Any]) -> None:
        self._data = data
        self._read: dict[str, Any] = {}

    def to_dict(self) -> dict[str, Any]:
        """A copy as plain dicts and lists: the command's JSON."""
        return {key: _as_json(value) for key, value in self._data.items()}

    def keys(self) -> KeysView[str]:
        return self._data.keys()

    def __getitem__(self, key: str) -> Any:
        if key not in self._data:
            raise KeyError(f"{key!r} is not among {', '.join(self._names())}")
        if key not in self._read:
            self._read[key] = self._wrapped(self._data[key], key)
        return self._read[key]

    def __getattr__(self, name: str) -> Any:
        # Pickle and notebooks probe for such names, even before there is any data.
        if name.startswith("_"):
            raise AttributeError(name)
        for key in (name, camel_case(name)):
            if key in self._data:
                return Record.__getitem__(self, key)
        raise AttributeError(f"{name!r} is not among {', '.join(self._data)}")

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self._data]

    def __eq__(self, other: object) -> bool:
        return self.to_dict() == (other.to_dict() if isinstance(other, Record) else other)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._data,)

    def __repr__(self) -> str:
        return f"Record({', '.join(f'{key}={reprlib.repr(value)}' for key, value in self._data.items())})"

    def _names(self) -> list[str]:
        return list(self._data)

    def _wrapped(self, value: Any, key: str) -> Any:
        if isinstance(value, dict):
            # A validation, or a point of a sweep, is a whole result.
            from ._result import Result

            return Result(value) if value.keys() >= {"format", "spec", "run"} else Record(value)
        if not isinstance(value, list | np.ndarray):
            return value
        if len(value) and _is_numbers(value):
            # Ragged lists, such as a fitted method's momenta, become lists of arrays.
            with contextlib.suppress(ValueError):
                array = np.array(value, float)
                return array.astype(np.int64) if key in WHOLE and np.isfinite(array).all() else array
        return [self._wrapped(item, key) for item in value]
