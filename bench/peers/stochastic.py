"""SGD on a power-law stream in JAX: a `lax.scan` over the steps, mapped over a batch of instances.

The model is "rows", which draws every row of a mini-batch, or "reduced", which draws one and a χ².
"""

import json
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import cpu_count

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

ON_CPU = jax.default_backend() == "cpu"
# A GPU would otherwise multiply in TF32, which keeps 10 bits.
jax.config.update("jax_default_matmul_precision", "highest")

Gradient = Callable[[Array, Array], Array]
Program = Callable[[int], Array]


def from_rows(roots: Array, batch: int, eta: float) -> Gradient:
    def gradient(key: Array, e: Array) -> Array:
        for_rows, for_labels = jax.random.split(key)
        z = jax.random.normal(for_rows, (batch, len(roots)))
        return roots * ((z @ (roots * e) - eta * jax.random.normal(for_labels, (batch,))) @ z) / batch

    return gradient


def reduced(roots: Array, batch: int, eta: float) -> Gradient:
    def gradient(key: Array, e: Array) -> Array:
        for_row, for_chi = jax.random.split(key)
        drawn = jax.random.normal(for_row, (len(roots) + 1,))
        # For a small batch, squaring normals is faster than JAX's gamma sampler.
        c = jnp.sum(jax.random.normal(for_chi, (batch,)) ** 2)
        z, b = drawn[1:], roots * e
        s2 = b @ b + eta**2
        return roots * (c * b + jnp.sqrt(c * s2) * (z - b * (b @ z + eta * drawn[0]) / s2)) / batch

    return gradient


def compiled(gradient: Gradient, roots: Array, step: float, steps: int, together: int) -> Program:
    def instance(key: Array) -> Array:
        def advance(e: Array, own: Array) -> tuple[Array, Array]:
            e = e - step * gradient(own, e)
            return e, jnp.sum((roots * e) ** 2) / 2

        keys = jax.random.split(key, steps + 1)
        start = jax.random.normal(keys[0], roots.shape)
        return jax.lax.scan(advance, start / jnp.linalg.norm(start), keys[1:])[1]

    return jax.jit(lambda seed: jax.vmap(instance)(jax.random.split(jax.random.key(seed), together))).lower(0).compile()


def timed(program: Program, calls: int, threads: int) -> tuple[float, np.ndarray]:
    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        losses = np.concatenate(list(pool.map(lambda seed: jax.device_get(program(seed)), range(calls))))
    return time.perf_counter() - began, losses


def main(
    model: str,
    features: int,
    exponent: float,
    eta: float,
    batch: int,
    step: float,
    steps: int,
    seconds: float,
    repeats: int,
) -> dict[str, object]:
    """Times about so many seconds' worth of instances, in the batch of them that is fastest."""
    roots = jnp.arange(1, features + 1) ** (-exponent / 2)
    gradient = {"rows": from_rows, "reduced": reduced}[model](roots, batch, eta)
    threads = (cpu_count() or 1) if ON_CPU else 1
    trial = min(steps, 1000 if model == "reduced" else max(16, 1000 // batch))

    def cost(together: int) -> float:
        """Seconds for an instance."""
        program = compiled(gradient, roots, step, trial, together)
        return min(timed(program, threads, threads)[0] for _ in range(3)) * steps / (trial * threads * together)

    least, together = min((cost(size), size) for size in ((1, 4, 16, 64) if ON_CPU else (64, 512, 4096)))
    began = time.perf_counter()
    program = compiled(gradient, roots, step, steps, together)
    setup = time.perf_counter() - began
    calls = threads * max(1, round(seconds / (least * together * threads)))
    runs = [timed(program, calls, threads) for _ in range(repeats)]
    return {
        "label": f"JAX {model}, batches of {together}" + (f" from {threads} threads" if threads > 1 else ""),
        "instances": calls * together,
        "setup": setup,
        "seconds": [taken for taken, _ in runs],
        "last": float(runs[0][1][:, -1].mean()),
    }


if __name__ == "__main__":
    print(json.dumps(main(**json.loads(sys.argv[1]))))
