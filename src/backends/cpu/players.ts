/** Samplers for the methods that move one player at a time. These need the whole Gram matrix, and both start vectors. */

import type { GramEnsemble, LinearJob } from "../../math/linear/job.js";
import { rootTerms } from "../../math/linear/players.js";
import { householder, plainFactor } from "./gram.js";
import { FORM, WORK } from "./kernels.js";
import { type Machine, VECTOR } from "./machine.js";
import type { Sampler } from "./sampler.js";
import { spectraTridiagonal } from "./spectral.js";
import type { Tridiagonal } from "./tridiagonal.js";

/** Five bands of this side, and the addresses of the two start vectors. */
interface Game extends Pick<Sampler, "sample"> {
  size: number;
  bands: number;
  starts: number[];
}

export function playersSampler(machine: Machine, { ensemble, seed }: LinearJob, firstPlayer: number): Sampler {
  if (ensemble.form !== "banded") {
    const whole =
      ensemble.form === "spectra"
        ? spectraTridiagonal(machine, ensemble, seed)
        : householder(machine, ensemble as GramEnsemble, seed, plainFactor(machine, ensemble as GramEnsemble));
    return playersOnTridiagonal(machine, whole, firstPlayer);
  }
  const { size, fullSize, samples } = ensemble;
  const [bands, start, work] = [3 * size, 2 * (size + 2), WORK * 2 * (size + 2)].map((count) => machine.vectors(count));
  function sample(first: number): void {
    machine.kernels.selectInstances(seed, first);
    machine.kernels.drawBands(bands, start, size, fullSize, samples, work);
  }
  return playersOn(machine, { size, bands, starts: [start, start + VECTOR * (size + 2)], sample }, firstPlayer);
}

/** @param whole Has a copy of the matrix for each start vector. */
export function playersOnTridiagonal(machine: Machine, whole: Tridiagonal, firstPlayer: number): Sampler {
  const size = whole.length / 2;
  const bands = machine.vectors(3 * size);
  function sample(first: number, count: number): void {
    whole.sample(first, count);
    machine.kernels.widenLinks(whole.links, size, bands);
  }
  return playersOn(machine, { size, bands, starts: [whole.start, whole.start + VECTOR * size], sample }, firstPlayer);
}

function playersOn(machine: Machine, game: Game, firstPlayer: number): Sampler {
  const length = 4 * (game.size + 2);
  const [start, work] = [machine.vectors(length), machine.vectors(length)];
  const terms = rootTerms("f32");
  const stored = machine.store(Float32Array.from(terms.flatMap(({ shift, weight }) => [shift, weight])));
  machine.setOperator(FORM.players, length, game.bands, start, work, length);
  function sample(first: number, count: number): void {
    game.sample(first, count);
    machine.kernels.startPlayers(
      start,
      game.starts[firstPlayer],
      game.starts[1 - firstPlayer],
      stored,
      terms.length,
      work,
    );
  }
  return { single: false, sample };
}
