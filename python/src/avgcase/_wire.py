"""What passes to and from the command; `src/cli/client/wire.ts` is the other end, and describes it."""

import json
import math
from collections.abc import Iterator
from functools import cache
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

MARK = b"\x1e"
NUMBER = np.dtype("<f8")


def write(message: dict[str, Any], file: IO[bytes]) -> None:
    arrays: list[NDArray[Any]] = []
    offsets: dict[int, int] = {}
    size = 0

    def reference(array: NDArray[Any]) -> dict[str, Any]:
        nonlocal size
        if id(array) not in offsets:
            offsets[id(array)] = size
            arrays.append(array)
            size += array.size * NUMBER.itemsize
        return {"$array": [offsets[id(array)], array.shape]}

    text = json.dumps(message, default=reference, allow_nan=False)
    file.write(MARK + f"{size} {text}\n".encode())
    for array in arrays:
        file.write(array.astype(NUMBER, copy=False).tobytes())


def read(stream: IO[bytes]) -> Iterator[dict[str, Any]]:
    """It leaves out a last message that was cut short."""
    for line in stream:
        if line.startswith(MARK) and line.endswith(b"\n"):
            size, text = line[1:].split(b" ", 1)
            numbers = stream.read(int(size))
            if len(numbers) == int(size):
                yield _decoded(text, numbers)


def _decoded(text: bytes, numbers: bytes) -> dict[str, Any]:
    # The points of a sweep then share one array, in memory and in a pickle.
    @cache
    def array(offset: int, *shape: int) -> NDArray[np.float64]:
        return np.frombuffer(numbers, NUMBER, math.prod(shape), offset).reshape(shape)

    def resolved(value: dict[str, Any]) -> Any:
        return array(value["$array"][0], *value["$array"][1]) if "$array" in value else value

    message: dict[str, Any] = json.loads(text, object_hook=resolved)
    return message
