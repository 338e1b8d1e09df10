/** Tridiagonal matrices with an instance in each lane, and the operators that are made of them. */
import type { Ridge } from "../../math/linear/ensembles/ensemble.js";
import { FLAT_INDEX } from "../../math/linear/ensembles/instance.js";
import { FORM, WORK } from "./kernels.js";
import { type Machine, VECTOR } from "./machine.js";
import type { Sampler } from "./sampler.js";

/** A diagonal entry, and the entry that joins it to the next. */
export const LINK = 2 * VECTOR;

export interface Tridiagonal {
  links: number;
  start: number;
  work: number;
  length: number;
  /** The links that the first product touches. */
  reach: number;
  sample: Sampler["sample"];
}

/** Leaves room for one link in front, and for a whole block of draws behind the start. */
export function allocateTridiagonal(machine: Machine, length: number): Pick<Tridiagonal, "links" | "start" | "work"> {
  return {
    links: machine.allocate(LINK * (length + 1)) + LINK,
    start: machine.vectors(length + 5) + VECTOR,
    work: machine.vectors(WORK * (length + 4)),
  };
}

/** As a game's Gram matrix, or as the operator itself. */
export function tridiagonalAs(form: "tridiagonal" | "symmetric", machine: Machine, tridiagonal: Tridiagonal): Sampler {
  machine.setOperator(
    FORM[form],
    tridiagonal.length,
    tridiagonal.links,
    tridiagonal.start,
    tridiagonal.work,
    tridiagonal.reach,
  );
  return { single: false, sample: tridiagonal.sample };
}

/** The flat coordinate goes in front, where the first product reaches it. */
export function withRidge(machine: Machine, gram: Tridiagonal, { ridge, flat }: Ridge, seed: number): Sampler {
  const { kernels } = machine;
  const [links, start] = [gram.links - LINK, gram.start - VECTOR];
  kernels.addRidge(links, 1, ridge);
  function sample(first: number, count: number): void {
    gram.sample(first, count);
    kernels.addRidge(gram.links, gram.length, ridge);
    kernels.selectInstances(seed, first);
    if (flat > 0) kernels.drawChi(start, FLAT_INDEX, flat);
  }
  const [length, reach] = [gram.length + 1, gram.reach + 1];
  return tridiagonalAs("symmetric", machine, { links, start, work: gram.work, length, reach, sample });
}
