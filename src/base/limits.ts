/** Every stated limit. `docs/limits.md` explains them. */
export const LIMITS = {
  instances: 1e15,
  steps: 100_000,
  /** Where only some steps are recorded. */
  recordedSteps: 10_000_000,
  /** The values that `keep` holds: instances times methods times recorded steps times metrics. */
  keptValues: 2 ** 22,
  keptInstances: 50_000,
  methods: 64,
  /** Recorded steps times methods: each has its own histograms. */
  curvePoints: 400_000,
  /** Theory curves cost the square of the steps, and are left out beyond this. */
  theorySteps: 2_000,
  /** Estimated, for a curve of a noisy or long run. It may take as long as the sampling, up to the second. */
  theorySeconds: 4,
  longTheorySeconds: 60,
  /** Of a polynomial in a Gram matrix, for the exact law of Gaussian entries: its cost grows with the fourth power. */
  exactDegree: 500,
  /** Beyond this degree the exact law takes longer than most runs, so it must be asked for. */
  cheapExactDegree: 250,
  /** The coordinates that the direct kernels follow. */
  directLength: 2 ** 20,
  batch: 1e9,
  /** The rows that one method draws for one instance are numbered in 32 bits. */
  drawnRows: 2 ** 32,
  /** Noise, and the noise of labels, in the problem's units. */
  noise: 1e9,
  /** Over the largest, among the variances that span the rows of wide data. */
  wideVariance: 1e-20,
  /** Of a power law. */
  exponent: 10,
  /** Times σ². */
  ridge: 1e6,
  /** Degrees of freedom reach the kernels as 32-bit integers. */
  side: 1e9,
  /** Of a method that keeps a vector for every step, and the entries of all those vectors. */
  longSteps: 1000,
  longEntries: 2 ** 23,
  /** Of a fit to an operator that is not symmetric: each instance costs the cube of the steps. */
  fitSteps: 300,
  longTheorySteps: 300,
  comparisons: 64,
  /** The user's own matrices in `estimate`: each needs its singular values. */
  userSide: 2048,
  userMatrices: 100_000,
  userEntries: 2 ** 26,
  bandedRows: 2 ** 15,
  denseSide: 2 ** 20,
  denseEntries: 4096 ** 2,
  normalDim: 65_536,
  eigenvalues: 2 ** 20,
  /** The smaller side of a planted Gaussian matrix, whose cost grows with it. */
  plantedSide: 4096,
  /** The same where the whole matrix is reduced, at the cube of its side. */
  plantedDenseSide: 1024,
  /** The larger side with bounded entries. A weight multiplies a row's f32 rounding by it. */
  plantedRows: 16_384,
  /** A beta law's shapes, and an ellipse's height over its centre, lie within this factor of 1. */
  shape: 1e6,
  replayEntries: 2048 ** 2,
  /** σ, centres and radii lie within this factor of 1, so that their fourth powers fit in f64. */
  scale: 1e50,
  /** A method's coefficients, measured in the problem's units. */
  coefficient: 1e100,
  /** f32 counts plays exactly up to 2^24. */
  rounds: 10_000_000,
  learners: 64,
  /** Of a grid. */
  axes: 11,
  /** Of a player in a game, and of one who has the user's oracle. */
  gameAxes: 1000,
  oracleAxes: 100_000,
  /** The losses of a `worstOf`, and their characters in all. */
  worstOf: 256,
  worstOfLength: 50_000,
  actions: 2 ** 18,
  tableEntries: 2 ** 24,
  /** In a Matrix Market or .npy file: all of a dense matrix or a stack, or the listed ones of a sparse matrix. */
  fileEntries: 2 ** 26,
  sparseSide: 2 ** 24,
  /** Of `solve`, which keeps a few vectors of this length. */
  solveSide: 2 ** 24,
  solveEntries: 2 ** 27,
  solveSteps: 1e9,
  tableBytes: 480 * 2 ** 20,
  /** Of each kind, in one round. */
  draws: 64,
  loss: 1e200,
  /** Within this factor of 1, where a formula is run in f32. */
  formulaPart: 1e30,
  labelLength: 200,
  formulaLength: 10_000,
  formulaDepth: 100,
  /** Of a rule: its lines, the vectors that it carries from step to step, and its calls in a step. */
  ruleLines: 64,
  ruleVectors: 16,
  ruleCalls: 16,
  /** The shorter side of a dense game on which the players move one at a time: all its singular values are needed. */
  playersDenseSide: 1024,
  /** The terms of a rule's step, times the steps. */
  ruleTerms: 2 ** 22,
  /** Parameters that `tune` varies at once. */
  tuned: 4,
  /** Estimated, of a search over more than `steps` steps. */
  tuneSeconds: 600,
  specBytes: 256 * 2 ** 20,
  /** Not a limit: a job that may need more says so first. */
  quietBytes: 2e9,
  threads: 256,
  sweepPoints: 10_000,
  /** Of a sweep that is drawn, and a figure's width in pixels. */
  plotPoints: 36,
  narrowestPlot: 240,
  widestPlot: 4000,
  /** Of a matrix that is not normal, and the eigenvalues of all instances. */
  spectrumSide: 1024,
  spectrumValues: 2 ** 22,
  shards: 1_000_000,
  /** Of a job's histograms. Redis takes no value over 512 MiB. */
  queueBytes: 480 * 2 ** 20,
  /** A string holds little more. */
  shardBytes: 480 * 2 ** 20,
  /** Deflated and in base64, these bytes fit in it. So do this many bins, since the long ones deflate well. */
  shardPackedBytes: 300 * 2 ** 20,
  shardBins: 17_000_000,
} as const;
