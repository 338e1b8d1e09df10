/** Matrices with an eigenvalue planted near the edge of its law: the host's side of shaders/tails/edge. */
import storedSource from "../../../../shaders/linear/operators/stored-eigenvalues.wgsl?raw";
import ellipseSource from "../../../../shaders/tails/edge/ellipse.wgsl?raw";
import lineSource from "../../../../shaders/tails/edge/line.wgsl?raw";
import listSource from "../../../../shaders/tails/edge/list.wgsl?raw";
import plantSource from "../../../../shaders/tails/edge/plant.wgsl?raw";
import proposalSource from "../../../../shaders/tails/proposal.wgsl?raw";
import type { PlantedJob } from "../../../math/linear/job.js";
import { type Drawn, spectrumOf } from "../../../math/linear/tails/edge.js";
import type { Edge } from "../../../math/linear/tails/planting.js";
import { DRAW_WORK } from "../linear/kernel.js";
import type { Route } from "../linear/route.js";
import { drawnRoute, eigenvalueDraws } from "../linear/spectral.js";
import { openKernel, packedProposals } from "./kernel.js";

export async function edgeRoute(device: GPUDevice, job: PlantedJob, { plainShare, proposals }: Edge): Promise<Route> {
  const ensemble = job.ensemble as Drawn;
  const { kind } = spectrumOf(ensemble);
  const { sources, constants, list } = eigenvalueDraws(device, ensemble);
  const coordinates = kind === "ellipse" ? ellipseSource : kind === "list" ? listSource : lineSource;
  const [type, width] = ensemble.form === "normal" ? ["vec2f", 8] : ["f32", 4];
  const shape = {
    threads: 1,
    turns: ensemble.size,
    work: 20 * DRAW_WORK,
    traffic: width,
    bytes: width * ensemble.size,
  };
  const kernel = await openKernel(
    device,
    job,
    `plant-edge-${kind}`,
    [`alias Eigenvalue = ${type};`, ...sources, coordinates, proposalSource, plantSource],
    shape,
    { ...constants, AXES: proposals.length },
  );
  const packed = packedProposals([plainShare], proposals);
  return {
    ...drawnRoute(ensemble, { sources: [storedSource], constants: {}, list }),
    footprints: [kernel.footprint],
    async sample(batch, range, values): Promise<GPUBuffer> {
      const eigenvalues = batch.storage(shape.bytes * range.count);
      const listed: Record<number, GPUBuffer> = list ? { 1: await list.sample(batch, range, values) } : {};
      await kernel.run(batch, range, { ...listed, 2: eigenvalues, 6: values, 7: batch.upload(packed) });
      return eigenvalues;
    },
  };
}
