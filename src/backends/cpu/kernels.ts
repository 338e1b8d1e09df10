/** The exports of `assembly/`, where each is described. Arguments that name arrays are addresses. */
export interface Kernels {
  memory: WebAssembly.Memory;

  scratchBytes(maxKey: number): number;
  binCell(
    values: number,
    count: number,
    first: number,
    scratch: number,
    maxKey: number,
    keys: number,
    sums: number,
    extremes: number,
  ): number;

  selectInstances(seed: number, first: number): void;
  wordsAcross(into: number, stream: number, row: number, firstBlock: number, blocks: number): void;
  drawAcross(into: number, stream: number, variate: number, row: number, blocks: number): void;
  drawDown(into: number, stream: number, variate: number, firstRow: number, rows: number, block: number): void;
  drawPanel(into: number, stream: number, variate: number, firstRow: number, rows: number, length: number): void;
  drawSingle(into: number, stream: number, variate: number, row: number, length: number): void;
  drawChi(into: number, index: number, degrees: number): void;
  drawChis(into: number, count: number, slot: number, degrees: number, fall: number, work: number): void;
  setSparse(threshold: number, scale: number): void;
  setStudent(degrees: number): void;

  drawEllipse(re: number, im: number, count: number, a: number, b: number, filled: boolean): void;
  drawListed(into: number, stride: number, count: number, list: number, length: number): void;
  drawUniform(tridiagonal: number, count: number, min: number, width: number): void;
  drawExponential(tridiagonal: number, count: number): void;
  drawBeta(tridiagonal: number, count: number, min: number, width: number, a: number, b: number, work: number): void;

  addGram(gram: number, panel: number, blocks: number, rows: number, isFirst: boolean, inF64: boolean): void;
  addRidge(tridiagonal: number, links: number, ridge: number): void;
  tridiagonalise(
    gram: number,
    size: number,
    scale: number,
    tridiagonal: number,
    starts: number,
    work: number,
    inF64: boolean,
  ): void;
  lanczosStart(vectors: number, stride: number): number;
  lanczosStep(
    matrix: number,
    rows: number,
    stride: number,
    scale: number,
    vectors: number,
    link: number,
    index: number,
    isPaired: boolean,
  ): void;
  shiftAndScale(matrix: number, size: number, stride: number, scale: number): void;

  drawBands(bands: number, start: number, size: number, fullSize: number, samples: number, work: number): void;
  drawBidiagonal(
    tridiagonal: number,
    start: number,
    size: number,
    fullSize: number,
    samples: number,
    work: number,
  ): void;
  unband(
    bands: number,
    start: number,
    size: number,
    tridiagonal: number,
    links: number,
    work: number,
    inF64: boolean,
  ): void;
  drawHessenberg(matrix: number, size: number, fullSize: number, scale: number, work: number): void;

  setOperator(form: number, length: number, data: number, start: number, work: number, reach: number): void;
  selectMatrix(matrix: number, rank: number): void;
  stateBytes(onHamiltonian: boolean): number;
  setCellStride(bytes: number): void;
  setTolerance(mantissa: number, exponent: number): void;
  runTable(rows: number, steps: number, stages: number, onHamiltonian: boolean, output: number): void;
  runLong(
    weights: number,
    steps: number,
    onHamiltonian: boolean,
    states: number,
    exponents: number,
    output: number,
  ): void;
  runKrylov(
    steps: number,
    onHamiltonian: boolean,
    isSymmetric: boolean,
    noise: number,
    states: number,
    output: number,
  ): void;
  fillPair(a: number, b: number, into: number, groups: number): void;

  widen(into: number, from: number, pairs: number, stride: number, weight: number): void;
  preciseLanczos(
    matrix: number,
    rows: number,
    columns: number,
    copies: number,
    basis: number,
    tridiagonal: number,
    links: number,
    noise: number,
  ): number;
  setPreciseOperator(form: number, size: number, data: number, start: number, reached: number): void;
  setBands(count: number, copies: number, isGame: boolean): void;
  selectPreciseMatrix(matrix: number, rank: number): void;
  setThresholds(noise: number, blur: number, stalled: number, lengthened: number): void;
  runAdaptive(
    steps: number,
    period: number,
    onHamiltonian: boolean,
    isEnergy: boolean,
    keepsAll: boolean,
    work: number,
    output: number,
  ): void;

  weighCell(values: number, weights: number, count: number, sums: number): boolean;
  logContour(
    tridiagonal: number,
    size: number,
    centre: number,
    firstLevel: number,
    count: number,
    work: number,
    into: number,
  ): void;
  shorten(
    long: number,
    start: number,
    length: number,
    short: number,
    shortStart: number,
    links: number,
    work: number,
  ): void;
  drawTilted(
    panel: number,
    variate: number,
    firstRow: number,
    rows: number,
    size: number,
    samples: number,
    direction: number,
    tilts: number,
    nodes: number,
    work: number,
  ): void;
  characteristicBytes(dim: number, terms: number): number;
  findCharacteristic(dim: number, first: number, terms: number, modulus: number, shift: number, work: number): void;

  faultAddress(): number;
  runRegret(setup: number, learners: number, count: number, run: number, output: number): void;
  runEquilibrium(setup: number, x: number, y: number, run: number, output: number): void;
  sharedBytes(actions: number, axes: number, runs: number): number;
  runShared(setup: number, learner: number, work: number, first: number, runs: number, output: number): void;
}

/** The forms of operator that `assembly/operators.ts` knows. */
export const FORM = { tridiagonal: 0, normal: 1, dense: 2, banded: 3, hessenberg: 4, symmetric: 5 } as const;
/** Those of `assembly/adaptive/operator.ts`. */
export const PRECISE_FORM = { banded: 0, normal: 1, dense: 2, hessenberg: 3 } as const;
/** Vectors of scratch that `runTable` needs for each entry of the start. */
export const WORK = 7;
