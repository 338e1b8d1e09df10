/**
 * Chooses a method's route from the ensemble and that method alone. The route decides how sums are cut, so an instance
 * then has the same bits in any batch and beside any other methods.
 */

import { reachedPart } from "../../../math/linear/ensembles/engine.js";
import { reachOf, rowsSeen } from "../../../math/linear/ensembles/reach.js";
import type { LinearJob } from "../../../math/linear/job.js";
import type { Procedure } from "../../../math/linear/procedure.js";
import { movesPlayers } from "../../../math/linear/procedure.js";
import { plainTridiagonals } from "../tails/rows.js";
import { bandedRoute } from "./banded.js";
import { denseRoute } from "./dense.js";
import { lanczosTridiagonals, stripedProduct } from "./lanczos.js";
import { playersRoute } from "./players.js";
import type { Route, SamplingStage } from "./route.js";
import { drawnRoute, eigenvalueDraws, spectraRoute } from "./spectral.js";
import { householderRoute, tridiagonalOperator } from "./tridiagonal.js";

/** A longer row of the Gram matrix would not stay in a thread's registers. */
const LARGEST_HOUSEHOLDER = 64;
/** A tridiagonal is as long as the run, so stepping on it costs the square of the steps. */
const LONGEST_LANCZOS_TRIDIAGONAL = 2049;

export interface Routed {
  /** With a reduced matrix cut down to the rows that the method reaches. */
  job: LinearJob;
  route: Route;
}

/** Methods that can use the same samples get routes with the same `sample`. */
export function router(device: GPUDevice, whole: LinearJob): (method: Procedure) => Promise<Routed> {
  const storedSize = Math.max(...whole.methods.map((method) => lanczosSize(whole, method)));
  const bySize = new Map<number, Promise<Route>>();
  const withPlayers = new Map<number, Promise<Route>>();
  let tridiagonals: Promise<SamplingStage> | undefined;

  return async (method) => {
    const ensemble = reachedPart(whole.ensemble, reachOf(method, whole.steps));
    const job = { ...whole, ensemble };
    if (movesPlayers(method)) {
      const route =
        withPlayers.get(ensemble.size) ??
        wholeGame(device, job).then((stage) => playersRoute(device, job, stage, method.firstPlayer));
      withPlayers.set(ensemble.size, route);
      return { job, route: await route };
    }
    const tridiagonalSize = lanczosSize(job, method);
    if (tridiagonalSize > 0) {
      tridiagonals ??= stripedProduct(device, job).then((product) =>
        lanczosTridiagonals(device, job, storedSize, product),
      );
      return {
        job,
        route: { ...(await tridiagonals), ...tridiagonalOperator(ensemble, tridiagonalSize, { storedSize }) },
      };
    }
    const route = bySize.get(ensemble.size) ?? directRoute(device, job);
    bySize.set(ensemble.size, route);
    return { job, route: await route };
  };
}

/** One more than the degree in G of the last vector that is measured, or zero where Lanczos does not serve. */
export function lanczosSize({ ensemble, steps }: LinearJob, method: Procedure): number {
  if ((ensemble.form !== "game" && ensemble.form !== "squares") || ensemble.size <= LARGEST_HOUSEHOLDER) return 0;
  if (movesPlayers(method)) return 0;
  const size = rowsSeen(ensemble, [reachOf(method, steps)]);
  return size <= LONGEST_LANCZOS_TRIDIAGONAL ? size : 0;
}

async function directRoute(device: GPUDevice, job: LinearJob): Promise<Route> {
  const { ensemble } = job;
  const { form, size } = ensemble;
  if (form === "normal" || form === "diagonal") return drawnRoute(ensemble, eigenvalueDraws(device, ensemble));
  if (form === "spectra") return spectraRoute(device, ensemble);
  if (form === "banded" || form === "bidiagonal") return bandedRoute(device, job);
  return "samples" in ensemble && size <= LARGEST_HOUSEHOLDER ? householderRoute(device, job) : denseRoute(device, job);
}

function wholeGame(device: GPUDevice, job: LinearJob): Promise<Route | SamplingStage> {
  const isLarge = job.ensemble.form === "game" && job.ensemble.size > LARGEST_HOUSEHOLDER;
  return isLarge ? plainTridiagonals(device, job) : directRoute(device, job);
}
