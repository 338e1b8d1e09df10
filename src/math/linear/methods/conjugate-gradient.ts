/** Conjugate gradients (Hestenes and Stiefel, 1952). Unless A is positive definite it runs on the Hamiltonian, as CGNR. */
import { assume, defineAdaptive, refusedBatch } from "./method.js";

export const conjugateGradient = defineAdaptive(
  {
    name: "conjugate-gradient",
    summary: "adapts to each instance; descends on ½‖F‖² unless A is positive",
    parameters: { batch: refusedBatch("conjugate-gradient") },
  },
  (_, { problem }) => ({
    filled: {},
    adaptive: { kind: "adaptive", on: assume({}, problem).real.on, minimise: "energy", keepsAll: false, period: 1 },
  }),
);
