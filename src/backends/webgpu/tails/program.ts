/** The program for a planted job. Its route samples the instances and writes their weights; the methods step as ever. */
import type { PlantedJob } from "../../../math/linear/job.js";
import type { Procedure } from "../../../math/linear/procedure.js";
import { linearProgram } from "../linear/program.js";
import type { Route } from "../linear/route.js";
import type { Program } from "../program.js";
import { edgeRoute } from "./edge.js";
import { outlierRoute } from "./outlier.js";
import { spikeRoutes } from "./spike.js";

export function plantedProgram(device: GPUDevice, job: PlantedJob): Promise<Program> {
  const routeOf = routesFor(device, job);
  return linearProgram(device, job, async (method) => ({ job, route: await routeOf(method) }));
}

function routesFor(device: GPUDevice, job: PlantedJob): (method: Procedure) => Promise<Route> {
  const { planting } = job;
  if (planting.kind === "spike") return spikeRoutes(device, job, planting);
  const route = planting.kind === "edge" ? edgeRoute(device, job, planting) : outlierRoute(device, job, planting);
  return () => route;
}
