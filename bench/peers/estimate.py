"""The `estimate` job in JAX, as a careful user writes it, in the fastest form on this machine.

The engine is "dense", "reduced", or "lean", which is dense and records only dist².
"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from os import cpu_count
from types import ModuleType
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import NDArray

SHARES = (0.05, 0.5, 0.95, 1.0)
ON_CPU = jax.default_backend() == "cpu"
# The reduced model runs this many steps before its vectors grow.
STAGE = 26

# A GPU would otherwise multiply in TF32, which keeps 10 bits.
jax.config.update("jax_default_matmul_precision", "highest")

T = TypeVar("T")
Table = NDArray[np.float32]
# The iterate, its last move, and the previous gradient if a method needs it.
State = tuple[Array, Array, Array | None]
# The size of a batch, and whether vectors are laid out as rows.
Form = tuple[int, bool]
Curves = Array | NDArray[np.float32]
Statistics = tuple[Curves, Curves, Curves]


def coefficients(name: str, t: int) -> tuple[float, float, float]:
    """Step, momentum and the weight of the previous gradient, for a square game: its spectrum is [0, 4]."""
    momentum = (t - 1) / (t + 2)
    return {
        "average-case": (t / (t + 1), (t - 1) / (t + 1), 0),
        "hamiltonian": (0.5, 0, 0),
        "polyak": (1, 1, 0),
        "nesterov": ((1 + momentum) / 4, momentum, momentum / 4),
    }[name]


def statistics(curves: Curves, xp: ModuleType) -> Statistics:
    """Means, standard errors and quantiles over the last axis, which is the instances."""
    count = curves.shape[-1]
    ranks = np.array([max(1, int(np.ceil(share * count))) - 1 for share in SHARES])
    return curves.mean(-1), curves.std(-1) / count**0.5, xp.sort(curves, axis=-1)[..., ranks]


def coefficient_table(methods: list[str], steps: int) -> Table:
    """By step, coefficient and vector. One row more than there are steps, so that the last iterate is measured."""
    table = np.array([[coefficients(name, t) for name in methods] for t in range(1, steps + 2)], np.float32)
    return np.repeat(table, 2, axis=1).transpose(0, 2, 1)


def shift(x: Array, by: int, axis: int, length: int | None = None) -> Array:
    """Moves entries to later rows, and cuts or fills the end to `length`."""
    widths = [(0, 0, 0)] * x.ndim
    widths[axis] = (by, (length or x.shape[axis]) - x.shape[axis] - by, 0)
    return jax.lax.pad(x, np.float32(0), widths)


def iterate(
    multiply: Callable[[Array], Array], state: State, table: Table, axis: int, margin: int = 0, lean: bool = False
) -> tuple[State, Array]:
    """Runs the table's steps on vectors along `axis`. Gives the new state, and dist² and (unless lean) ‖F‖² by step."""

    def advance(state: State, row: Array) -> tuple[State, list[Array]]:
        stored, move, previous = state
        length = stored.shape[axis]
        x, g = jax.lax.slice_in_dim(stored, margin, length - margin, axis=axis), multiply(stored)
        move = row[1] * move - row[0] * g
        if previous is not None:
            move, previous = move + row[2] * previous, g
        measured = [(x * other).sum(axis) for other in ([x] if lean else [x, g])]
        return (shift(x + move, margin, axis, length), move, previous), measured

    state, curves = jax.lax.scan(advance, state, table)
    return state, jnp.stack(curves)


def at_rest(start: Array, table: Table) -> State:
    rest = jnp.zeros_like(start)
    return start, rest, rest if table[:, 2].any() else None


def dense(key: Array, count: int, batch: int, as_rows: bool, size: int, table: Table, lean: bool = False) -> Array:
    """Curves by quantity, step, vector and instance."""
    axis = 1 if as_rows else 0

    def instance(key: Array) -> Array:
        matrix_key, start_key = jax.random.split(key)
        matrix = jax.random.normal(matrix_key, (size, size))
        gram = matrix @ matrix.T / size
        start = jax.random.normal(start_key, (2, size))
        # Both players' vectors for all methods, so that a step is one matrix product.
        start = jnp.tile(start / jnp.linalg.norm(start), (table.shape[2] // 2, 1))
        state = at_rest(start if as_rows else start.T, table)
        rows = np.expand_dims(table, 2 + axis)
        return iterate(lambda x: x @ gram if as_rows else gram @ x, state, rows, axis, lean=lean)[1]

    curves = jax.lax.map(instance, jax.random.split(key, count), batch_size=batch if batch > 1 else None)
    return jnp.moveaxis(curves, 0, -1)


def chi(key: Array, degrees: NDArray[np.float32], shape: tuple[int, ...]) -> Array:
    """Marsaglia and Tsang's method on whole arrays, since `jax.random.gamma` runs a loop for each variate."""
    d = degrees / 2 - 1 / 3

    def attempt(state: tuple[Array, Array]) -> tuple[Array, Array]:
        key, values = state
        key, normal_key, uniform_key = jax.random.split(key, 3)
        normal = jax.random.normal(normal_key, shape)
        cube = (1 + normal / np.sqrt(9 * d)) ** 3
        taken = jnp.log(jax.random.uniform(uniform_key, shape)) < normal**2 / 2 + d * (1 - cube + jnp.log(cube))
        fresh = jnp.where(degrees == 1, normal**2, jnp.where(taken, 2 * d * cube, -1))
        return key, jnp.where(values < 0, fresh, values)

    return jnp.sqrt(jax.lax.while_loop(lambda state: (state[1] < 0).any(), attempt, (key, jnp.full(shape, -1, "f")))[1])


def reduced(key: Array, count: int, batch: int, as_rows: bool, size: int, table: Table) -> Array:
    """The same from the banded model: B Bᵀ has five diagonals, and t steps reach 2t + 2 rows."""
    rows = min(size, 2 * len(table) + 2)
    index = np.arange(rows, dtype=np.float32)[:, None]
    axis = -1 if as_rows else -2

    def one_batch(key: Array) -> Array:
        chi_key, normal_key = jax.random.split(key)
        second, diagonal = chi(chi_key, size - index, (2, rows, batch))
        first = jax.random.normal(normal_key, (rows, batch))
        start = jnp.array([[second[0], jnp.zeros(batch)], [first[0], second[1]]])
        start = jnp.tile(start / jnp.sqrt((start**2).sum((0, 1))), (table.shape[2] // 2, 1, 1))
        second, first = second * (index > 1), first * (index > 0)
        near = second * shift(first, 1, 0) + first * shift(diagonal, 1, 0)
        far = second * shift(diagonal, 2, 0)
        bands = jnp.stack([shift(far, -2, 0), shift(near, -1, 0), second**2 + first**2 + diagonal**2, near, far]) / size
        if as_rows:
            start, bands = start.swapaxes(1, 2), bands.swapaxes(1, 2)

        # The iterate keeps a margin of two zeros at each end, since XLA is faster at slices than at padded shifts.
        _, *moves = at_rest(start, table)
        x, stages, begin = shift(start, 2, axis, 6), [], 0
        while begin < len(table):
            reach = min(rows, 2 * (begin + STAGE) + 2)
            end = begin + STAGE if reach < rows else len(table)
            to_reach = partial(shift, by=0, axis=axis, length=reach)
            state = shift(x, 0, axis, reach + 4), *jax.tree.map(to_reach, moves)
            cut = to_reach(bands)

            def multiply(x: Array, cut: Array = cut, reach: int = reach) -> Array:
                return sum(cut[4 - i] * jax.lax.slice_in_dim(x, i, i + reach, axis=axis) for i in range(5))

            (x, *moves), curves = iterate(multiply, state, table[begin:end, :, :, None, None], axis, margin=2)
            stages.append(curves)
            begin = end
        return jnp.concatenate(stages, axis=1)

    curves = jnp.moveaxis(jax.lax.map(one_batch, jax.random.split(key, count // batch)), 0, -2)
    return curves.reshape(*curves.shape[:3], count)


def timed(job: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = job()
    return time.perf_counter() - began, result


class Program:
    """One batch size and layout, compiled once for a piece of the job. On a GPU the piece is the whole job."""

    def __init__(
        self, model: Callable[..., Array], size: int, table: Table, piece: int, batch: int, as_rows: bool
    ) -> None:
        self.batch, self.piece = batch, max(batch, piece - piece % batch)

        def run(seed: int) -> Curves | Statistics:
            curves = model(jax.random.key(seed), self.piece, batch, as_rows, size, table)
            curves = curves[:, :, 0::2] + curves[:, :, 1::2]
            return curves if ON_CPU else statistics(curves, jnp)

        self.setup, self.compiled = timed(lambda: jax.jit(run).lower(0).compile())
        self.pieces(1, 1)

    def pieces(self, count: int, threads: int) -> list[Any]:
        with ThreadPoolExecutor(threads) as pool:
            return list(pool.map(lambda seed: jax.device_get(self.compiled(seed)), range(count)))

    def cost(self, threads: int) -> float:
        """Seconds for an instance."""
        return min(timed(lambda: self.pieces(threads, threads))[0] for _ in range(2)) / (threads * self.piece)

    def whole(self, count: int, threads: int) -> Statistics:
        pieces = self.pieces(count, threads)
        # NumPy sorts many times faster than XLA does on a CPU.
        return statistics(np.concatenate(pieces, axis=-1), np) if ON_CPU else pieces[0]


def best_form(cost: Callable[[int, bool], float], batch: int, largest: int) -> Form:
    """Takes the better layout, then moves the batch by factors of four while that gains."""
    as_rows = min((True, False), key=lambda as_rows: cost(batch, as_rows))
    for factor in (4, 1 / 4):
        while 1 <= batch * factor <= largest and cost(int(batch * factor), as_rows) < cost(batch, as_rows):
            batch = int(batch * factor)
    return batch, as_rows


def main(
    engine: str, size: int, methods: list[str], steps: int, instances: int, repeats: int, tune: bool
) -> dict[str, object]:
    table = coefficient_table(methods, steps)
    model = {"dense": dense, "lean": partial(dense, lean=True), "reduced": reduced}[engine]
    is_dense = model is not reduced
    if ON_CPU:
        # A piece takes some tens of milliseconds: enough to time, and to make the call's own cost vanish.
        piece = max(1, instances // 64) if is_dense else 1024 // len(methods)
        first = max(1, 1024 // size) if is_dense else 64
    else:
        # The reduced job is as large as a gibibyte of curves allows.
        piece = instances if is_dense or not tune else 2**20 // len(methods)
        first = max(1, piece // 16)
    largest = min(instances, 2**30 // size**2) if is_dense else piece
    program = cache(lambda *form: Program(model, size, table, piece, *form))

    def tuned(threads: int) -> tuple[float, int, Program]:
        cost = cache(lambda *form: program(*form).cost(threads))
        form = min(first, largest), is_dense
        if tune and (is_dense or not ON_CPU):
            form = best_form(cost, form[0], largest)
        elif tune:
            # The reduced model is slow to compile, and on a CPU its batch size matters little.
            form = min([(first, False), (first // 4, True)], key=lambda form: cost(*form))
        return cost(*form), threads, program(*form)

    def measure(cost: float, threads: int, chosen: Program, share: float = 1) -> dict[str, object]:
        # The reduced job gets as many instances as take a second.
        wanted = share * (instances if is_dense or not tune else 1 / cost)
        count = threads * max(1, round(wanted / chosen.piece / threads)) if ON_CPU else 1
        runs = [timed(lambda: chosen.whole(count, threads)) for _ in range(repeats)]
        medians = runs[0][1][2][0, :, 0, SHARES.index(0.5)]
        return {
            "label": f"JAX {engine}, batches of {chosen.batch}" + (f" from {threads} threads" if threads > 1 else ""),
            "instances": count * chosen.piece,
            "setup": chosen.setup,
            "seconds": [seconds for seconds, _ in runs],
            "curve": [float(value) if np.isfinite(value) else None for value in medians],
        }

    alone = tuned(1)
    best = min(alone, tuned(cpu_count()), key=lambda form: form[0]) if ON_CPU else alone
    report = {"best": measure(*best)}
    if model is dense and best is not alone:
        report["oneThread"] = measure(*alone, share=0.5)
    return report


if __name__ == "__main__":
    # Instances that diverge overflow f32.
    with np.errstate(all="ignore"):
        print(json.dumps(main(**json.loads(sys.argv[1]))))
