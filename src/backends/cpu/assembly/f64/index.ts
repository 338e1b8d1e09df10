/** A small module of f64 kernels, which `fit` and `solve` run on the calling thread. */

export { addTransposed, multiply } from "./sparse";
export { arnoldiOnStack } from "./stack";
export { subtract, sumOfThree } from "./vectors";
