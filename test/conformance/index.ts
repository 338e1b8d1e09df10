import { adaptiveChecks } from "./adaptive.js";
import { equilibriumChecks } from "./equilibrium.js";
import { estimateChecks } from "./estimate.js";
import { lawChecks } from "./laws.js";
import { reducedChecks } from "./reduced.js";
import { regretChecks } from "./regret.js";
import { tailChecks } from "./tails.js";
import { userMatrixChecks } from "./user-matrices.js";

export const CHECKS = [
  ...estimateChecks,
  ...reducedChecks,
  ...lawChecks,
  ...tailChecks,
  ...userMatrixChecks,
  ...adaptiveChecks,
  ...regretChecks,
  ...equilibriumChecks,
];
