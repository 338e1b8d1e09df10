/** The eigenvalues of an instance of the dense engine, in the ensemble's units. */

import { InputError } from "../../base/errors.js";
import { formatCount } from "../../base/format.js";
import { LIMITS } from "../../base/limits.js";
import { withPauses } from "../../base/pause.js";
import { decompose } from "../../math/algebra/index.js";
import { drawFromCloud, drawFromLine } from "../../math/linear/ensembles/eigenvalues.js";
import type { Ensemble, GameEnsemble, SquaresEnsemble } from "../../math/linear/ensembles/ensemble.js";
import { sampleInstance } from "../../math/linear/ensembles/instance.js";
import { tallMatrix } from "../../math/linear/ensembles/tall-matrix.js";
import { singularSeconds, singularValues } from "../../math/linear/user-matrices/singular-values.js";
import { Draws } from "../../math/random/generator.js";
import type { Complex } from "./result.js";

/** The most eigenvalues that an instance gives. It refuses a matrix that is too large to decompose. */
export function eigenvalueCount(ensemble: Ensemble): number {
  const { form, size } = ensemble;
  const most = form === "square" || form === "matrices" ? LIMITS.spectrumSide : LIMITS.userSide;
  if (form !== "normal" && form !== "diagonal" && form !== "stream" && size > most) {
    const reason = `a spectrum costs the cube of the smaller side, which may be ${formatCount(most)}; got ${formatCount(size)}`;
    throw new InputError("problem", reason);
  }
  return form === "normal" || form === "game" || (form === "spectra" && ensemble.game) ? 2 * size : size;
}

/** Seconds for the cube of a general matrix's side, and for an eigenvalue that is drawn. */
const SECONDS = { general: 5e-8, drawn: 1e-6 };

/** Roughly, for one instance. */
export function spectrumSeconds(ensemble: Ensemble): number {
  const { form, size } = ensemble;
  if (form === "game" || form === "squares") return singularSeconds(ensemble.samples, size);
  return form === "square" || form === "matrices" ? size ** 3 * SECONDS.general : size * SECONDS.drawn;
}

export async function eigenvaluesOf(
  ensemble: Ensemble,
  seed: number,
  index: number,
  signal?: AbortSignal,
): Promise<Complex[]> {
  const draws = new Draws(seed, index);
  const each = <T>(draw: (k: number) => T): T[] => Array.from({ length: ensemble.size }, (_, k) => draw(k));
  const singular = async (of: GameEnsemble | SquaresEnsemble): Promise<number[]> => [
    ...(await withPauses(singularValues(await withPauses(tallMatrix(of, seed, index), signal)), signal)),
  ];
  switch (ensemble.form) {
    case "normal":
      return each((k) => drawFromCloud(ensemble.cloud, draws, k)).flatMap(withConjugate);
    case "diagonal":
      return each((k) => [drawFromLine(ensemble.line, draws, k), 0]);
    case "stream":
      return each((k) => [ensemble.variances[k] + ensemble.ridge, 0]);
    case "game":
      return (await singular(ensemble)).flatMap((value) => withConjugate([ensemble.ridge ?? 0, value]));
    case "squares":
      return (await singular(ensemble)).map((value) => [value * value + ensemble.ridge, 0]);
    case "spectra": {
      const which = (index - ensemble.first) % ensemble.ranks.length;
      const values = [...ensemble.values.subarray(which * ensemble.size).subarray(0, ensemble.ranks[which])];
      return values.flatMap((value) => (ensemble.game ? withConjugate([0, Math.sqrt(value)]) : [[value, 0]]));
    }
    default: {
      // Rows beyond the length of one belong to the kernel.
      const rows = (await withPauses(sampleInstance(ensemble, seed, index), signal)).matrix();
      return decompose("eigenvalues", rows.slice(0, rows[0].length), signal);
    }
  }
}

function withConjugate([re, im]: Complex): Complex[] {
  return [
    [re, im],
    [re, 0 - im],
  ];
}
