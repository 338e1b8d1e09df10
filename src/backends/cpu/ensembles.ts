/** Samples instances into the form that is cheapest to step on. The choice never depends on the methods. */
import type { Reach } from "../../math/linear/ensembles/engine.js";
import type { Ensemble } from "../../math/linear/ensembles/ensemble.js";
import type { KrylovJob, LinearJob } from "../../math/linear/job.js";
import { degreeOf, type Procedure } from "../../math/linear/procedure.js";
import { matrices, square } from "./dense.js";
import { gramTridiagonal } from "./gram.js";
import type { Machine } from "./machine.js";
import { banded, bidiagonal, hessenberg } from "./reduced.js";
import type { Sampler } from "./sampler.js";
import { diagonal, normal, spectra } from "./spectral.js";
import { tridiagonalAs, withRidge } from "./tridiagonal.js";

export function sampler(machine: Machine, { ensemble, seed, steps }: LinearJob | KrylovJob, reaches: Reach[]): Sampler {
  const seen = linksSeen(ensemble, reaches);
  switch (ensemble.form) {
    case "game":
      return tridiagonalAs("tridiagonal", machine, gramTridiagonal(machine, ensemble, seed, steps, seen));
    case "banded":
      return banded(machine, ensemble, seed, steps, seen);
    case "squares":
      return withRidge(machine, gramTridiagonal(machine, ensemble, seed, steps, seen), ensemble, seed);
    case "bidiagonal":
      return withRidge(machine, bidiagonal(machine, ensemble, seed), ensemble, seed);
    case "normal":
      return normal(machine, ensemble, seed);
    case "diagonal":
      return diagonal(machine, ensemble, seed);
    case "spectra":
      return spectra(machine, ensemble, seed);
    case "square":
      return square(machine, ensemble, seed);
    case "hessenberg":
      return hessenberg(machine, ensemble, seed);
    case "matrices":
      return matrices(machine, ensemble, seed);
  }
}

export function reachesOf(methods: Procedure[], steps: number): Reach[] {
  return methods.map((method) => ({ on: method.on, degree: degreeOf(method, steps) }));
}

export function linksSeen({ form }: Ensemble, reaches: Reach[]): number {
  return form === "game" || form === "banded" ? gameLinks(reaches) : symmetricLinks(reaches);
}

/** A polynomial of degree t in G sees t + 1 links of a Lanczos tridiagonal. A game's operator is a square root of G. */
function gameLinks(reaches: Reach[]): number {
  return 1 + Math.max(...reaches.map(({ on, degree }) => Math.ceil(degree / (on === "operator" ? 2 : 1))));
}

/** Here the Hamiltonian is the square, and the last residual sees one link more. */
function symmetricLinks(reaches: Reach[]): number {
  return 2 + Math.max(...reaches.map(({ on, degree }) => degree * (on === "operator" ? 1 : 2)));
}
