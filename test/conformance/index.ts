import { adaptiveChecks } from "./adaptive.js";
import { equilibriumChecks } from "./equilibrium.js";
import { estimateChecks } from "./estimate.js";
import { lawChecks } from "./laws.js";
import { ownChecks } from "./own.js";
import { reducedChecks } from "./reduced.js";
import { regretChecks } from "./regret.js";
import { tailChecks } from "./tails.js";

export const CHECKS = [
  ...estimateChecks,
  ...reducedChecks,
  ...lawChecks,
  ...tailChecks,
  ...ownChecks,
  ...adaptiveChecks,
  ...regretChecks,
  ...equilibriumChecks,
];
