/** The law from which methods tune themselves on the user's matrices. */
import type { Interval } from "../laws/law.js";
import type { Problem } from "../problems/problem.js";
import type { Analysed } from "./analyse.js";
import type { Listing } from "./listed.js";
import { MARGIN, regionOf } from "./region.js";

type Tuning = Pick<Problem, "spectrum" | "law" | "lawIsExact" | "lawIsAssumed" | "hamiltonian" | "region" | "methods">;

/** A longer list is thinned. */
const MOST_EIGENVALUES = 2 ** 16;

const RIVALS = {
  real: ["average-case", "polyak", "nesterov", "gradient", "conjugate-gradient"],
  imaginary: ["average-case", "polyak", "nesterov", "hamiltonian", "extragradient"],
  complex: ["average-case", "gradient", "extragradient", "polyak", "gmres"],
};

/** @param whole Whether the list is the whole ensemble, not a sample of it. */
export async function tuningOf(
  list: Analysed[],
  { role, diagonal, unit }: Listing,
  whole: boolean,
  signal?: AbortSignal,
): Promise<Tuning> {
  const spectrum = role === "bilinear" ? "imaginary" : diagonal ? "real" : "complex";
  const moduli = pooledModuli(list);
  const [least, greatest] = [moduli[0], moduli[moduli.length - 1] * (whole ? 1 : 1 + MARGIN)];
  const hamiltonian: Interval = { min: least ** 2, max: greatest ** 2 };
  const common = { spectrum, methods: RIVALS[spectrum], lawIsExact: false } as const;
  const found = spectrum === "complex" ? await regionOf(list, unit, whole, signal) : undefined;
  if (found) return { ...common, ...found, hamiltonian, lawIsAssumed: true };

  // On the Hamiltonian, unless the operator itself is positive.
  const power = spectrum === "real" ? 1 : 2;
  const methods = spectrum === "complex" ? [...RIVALS.imaginary.slice(0, 4), "gmres"] : common.methods;
  if (!whole) {
    return {
      ...common,
      methods,
      law: { kind: "uniform", min: least ** power, max: greatest ** power },
      lawIsAssumed: true,
    };
  }
  const length = Math.min(MOST_EIGENVALUES, moduli.length);
  const values = Array.from(
    { length },
    (_, k) => moduli[Math.round((k * (moduli.length - 1)) / Math.max(1, length - 1))] ** power,
  );
  // A start is spread over its own matrix's eigenvalues, so pooling them is exact only at equal ranks.
  const lawIsExact =
    length === moduli.length && list.every((analysed) => analysed.moduli.length === list[0].moduli.length);
  return {
    spectrum,
    methods,
    law: { kind: "eigenvalues", values },
    lawIsExact,
    lawIsAssumed: spectrum === "complex" || !lawIsExact,
  };
}

/** Ascending. */
function pooledModuli(list: Analysed[]): Float64Array {
  const pooled = new Float64Array(list.reduce((count, { moduli }) => count + moduli.length, 0));
  let filled = 0;
  for (const { moduli } of list) {
    pooled.set(moduli, filled);
    filled += moduli.length;
  }
  return pooled.sort();
}
