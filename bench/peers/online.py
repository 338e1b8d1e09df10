"""The `regret` and `equilibrium` jobs in JAX, as a careful user writes them, in the fastest form on this machine."""

import itertools
import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count
from typing import Any, TypeVar

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from numpy.typing import NDArray

ON_CPU = jax.default_backend() == "cpu"
SHARES = (0.05, 0.5, 0.95)

T = TypeVar("T")
Arrays = tuple[Array, ...]
Rounds = NDArray[np.int64]
# From a key to the curves of a batch of runs, and for a game the counts of its plays too.
Batch = Callable[[Array], Array | Arrays]
# The mean curve, its spread, and the counts.
Summary = tuple[NDArray[Any], tuple[NDArray[Any], NDArray[Any]], list[NDArray[Any]]]


def first_least(values: Array, by_minima: bool) -> Array:
    """Over the last axis. XLA on a CPU can vectorise two minima, which it does not do for an argmin."""
    if not by_minima:
        return values.argmin(-1)
    count = values.shape[-1]
    ranks = jnp.arange(count, dtype=jnp.float32)
    return jnp.where(values == values.min(-1, keepdims=True), ranks, count).min(-1).astype(jnp.int32)


def centered(key: Array, shape: tuple[int, ...], scale: float | Array) -> Array:
    return scale * (jax.random.uniform(key, shape) - 0.5)


def fixed_regret(rounds: int, grid: int, scale: float, recorded: Rounds, runs: int, by_minima: bool) -> Batch:
    """cos(4x + 0.03t): every run has the same sums, so they are worked out once."""
    x = np.linspace(-1, 2, grid)
    losses = np.cos(4 * x + 0.03 * np.arange(1, rounds + 1)[:, None])
    sums = losses.cumsum(0)
    x, losses, before, best = (jnp.float32(array) for array in (x, losses, sums - losses, sums.min(1)))

    def batch(key: Array) -> Array:
        def advance(paid: Array, row: Arrays) -> tuple[Array, Array]:
            loss, so_far, noise = row
            paid = paid + loss[first_least(so_far - noise[:, None] * x, by_minima)]
            return paid, paid

        _, paid = jax.lax.scan(advance, jnp.zeros(runs), (losses, before, centered(key, (rounds, runs), scale)))
        return paid[recorded - 1] - best[recorded - 1, None]

    return batch


def random_regret(rounds: int, grid: int, scale: float, recorded: Rounds, runs: int, by_minima: bool) -> Batch:
    """cos(4x + 0.03t + z): each run has its own sums."""
    x = jnp.linspace(-1, 2, grid)

    def batch(key: Array) -> Array:
        noise_key, draw_key = jax.random.split(key)
        phases = 0.03 * jnp.arange(1, rounds + 1)[:, None] + jax.random.normal(draw_key, (rounds, runs))

        def advance(state: Arrays, row: Arrays) -> tuple[Arrays, Array]:
            sums, paid = state
            phase, noise = row
            # The best sum before this round: taking it here lets XLA read the sums once.
            regret = paid - sums.min(-1)
            played = x[first_least(sums - noise[:, None] * x, by_minima)]
            return (sums + jnp.cos(4 * x + phase[:, None]), paid + jnp.cos(4 * played + phase)), regret

        start = jnp.zeros((runs, grid)), jnp.zeros(runs)
        (sums, paid), regrets = jax.lax.scan(advance, start, (phases, centered(noise_key, (rounds, runs), scale)))
        return jnp.concatenate([regrets, (paid - sums.min(-1))[None]])[recorded]

    return batch


def equilibrium(rounds: int, grid: int, scale: list[float], recorded: Rounds, runs: int, by_minima: bool) -> Batch:
    """Optimistic FTPL on x² + y − 2xy². It gives the gap at the recorded rounds, then the counts of the plays."""
    x = jnp.linspace(-1, 1, grid)
    payoff = x[:, None] ** 2 + x - 2 * x[:, None] * x**2
    losses_of_x, losses_of_y = payoff.T, -payoff
    is_recorded = np.isin(np.arange(1, rounds + 1), recorded)

    def batch(key: Array) -> Arrays:
        def advance(state: Arrays, row: Arrays) -> tuple[Arrays, Arrays]:
            sums_x, sums_y, i, j = state
            noise, is_due = row
            last_x, last_y = losses_of_x[j], losses_of_y[i]
            sums_x, sums_y = sums_x + last_x, sums_y + last_y
            gap = jax.lax.cond(is_due, lambda: -sums_x.min(-1) - sums_y.min(-1), lambda: jnp.zeros(runs))
            next_i = first_least(sums_x + last_x - noise[0, :, None] * x, by_minima)
            next_j = first_least(sums_y + last_y - noise[1, :, None] * x, by_minima)
            return (sums_x, sums_y, next_i, next_j), (gap, i, j)

        noise = centered(key, (rounds + 1, 2, runs), jnp.float32(scale)[:, None])
        i, j = first_least(-noise[0, :, :, None] * x, by_minima)
        zeros = jnp.zeros((runs, grid))
        _, (gaps, i, j) = jax.lax.scan(advance, (zeros, zeros, i, j), (noise[1:], is_recorded))
        counts = [jnp.bincount(plays.ravel(), length=grid) for plays in (i, j)]
        return gaps[recorded - 1] / recorded[:, None], *counts

    return batch


JOBS = {"fixed": fixed_regret, "random": random_regret, "equilibrium": equilibrium}


def build(name: str, runs: int, batch: int, by_minima: bool, **job: Any) -> Callable[[], Summary]:
    keys = list(jax.random.split(jax.random.key(0), max(1, runs // batch)))
    compiled = jax.jit(JOBS[name](runs=batch, by_minima=by_minima, **job)).lower(keys[0]).compile()

    def whole() -> Summary:
        # XLA keeps a scan over small arrays on one core, so each core gets batches of its own.
        with ThreadPoolExecutor(cpu_count() if ON_CPU else 1) as pool:
            parts = list(pool.map(lambda key: jax.device_get(jax.tree.leaves(compiled(key))), keys))
        curves, *counts = zip(*parts, strict=True)
        curves = np.concatenate(curves, axis=-1)
        spread = curves.std(-1) / runs**0.5, np.quantile(curves, SHARES, axis=-1)
        return curves.mean(-1), spread, [sum(count) for count in counts]

    return whole


def timed(job: Callable[[], T]) -> tuple[float, T]:
    began = time.perf_counter()
    result = job()
    return time.perf_counter() - began, result


def best_form(name: str, runs: int, **job: Any) -> tuple[int, bool]:
    """Times both forms of argmin and several sizes of batch, on one batch for each core."""
    trials = []
    for batch, by_minima in itertools.product((64, 256, 1024) if ON_CPU else (runs // 4, runs), (False, True)):
        part = min(runs, cpu_count() * batch)
        whole = build(name, part, batch, by_minima, **job)
        trials.append((min(timed(whole)[0] for _ in range(2)) / part, batch, by_minima))
    return min(trials)[1:]


def main(name: str, runs: int, recorded: list[int], repeats: int, tune: bool, **job: Any) -> dict[str, object]:
    job["recorded"] = np.array(recorded)
    batch, by_minima = best_form(name, runs, **job) if tune else (min(64, runs), True)
    setup, whole = timed(lambda: build(name, runs, batch, by_minima, **job))
    _, (means, _, _) = timed(whole)
    return {
        "label": f"JAX on {jax.devices()[0].device_kind}, batches of {batch}",
        "setup": setup,
        "seconds": [timed(whole)[0] for _ in range(repeats)],
        "last": float(means[-1]),
    }


if __name__ == "__main__":
    print(json.dumps(main(**json.loads(sys.argv[1]))))
