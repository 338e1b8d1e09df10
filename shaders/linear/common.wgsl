// What every kernel of `estimate` is told. Vectors are cut into blocks of four entries, padded with zeros.
// Constants: ENTRIES, the law of the matrix's entries; whether it is HESSENBERG; and the COPIES of it that make up the
// operator, which are two for a game. Needs random.wgsl.

// Filled in by src/backends/webgpu/linear/law.ts.
struct Law {
  // The parameters of the law of the entries or the eigenvalues.
  shape: vec4f,
  ridge: f32,
  flat: u32,
  sparseThreshold: u32,
  // How many matrices the user gave, and which one the batch's first instance takes.
  listed: u32,
  firstListed: u32,
}

struct Params {
  law: Law,
  first: Draws,
  instances: u32,
  // The part of the kernel's loop that this dispatch runs.
  begin: u32,
  end: u32,
  // The matrix is samples × size, and is shift·I plus scale times a random one.
  size: u32,
  samples: u32,
  shift: f32,
  scale: f32,
  // The side of each tridiagonal matrix.
  tridiagonalSize: u32,
  // Of the methods in this dispatch.
  rows: u32,
  // tolerance² = toleranceMantissa · 2^toleranceExponent
  toleranceMantissa: f32,
  toleranceExponent: i32,
  // The side of the matrix that a reduced one stands for.
  fullSize: u32,
  // A method may step on the beginning of a longer tridiagonal, which has this side.
  storedSize: u32,
  // Of a stepping kernel: where its loop ends, a lane's blocks, and the first cell of each method in the dispatch.
  turns: u32,
  owned: u32,
  firstCells: array<vec4u, 4>,
}

@group(0) @binding(0) var<uniform> params: Params;

// A singular matrix of the user's has rows that count in ‖F‖ but move nothing. Its `multiply` keeps them out of
// `product` and leaves this lane's part of their squares here: whatever measures ‖F‖² must add it.
var<private> strayResidual2: f32;
// A program that calls both F and H has the operator of the HAMILTONIAN, and sets this for A alone.
var<private> callsF: bool;

// A Gram matrix is reduced to COPIES tridiagonal matrices, one after the other, with a start vector. Each
// block of it has four entries of each of these fields. The coupling joins an entry to the next one.
const DIAGONAL = 0u;
const COUPLING = 1u;
const START = 2u;

fn blocksIn(size: u32) -> u32 {
  return (size + 3u) / 4u;
}

// Where a field of an entry of the first or second matrix is, in entries.
fn tridiagonalEntry(instance: u32, field: u32, copy: u32, entry: u32) -> u32 {
  let block = (instance * COPIES + copy) * blocksIn(params.tridiagonalSize) + entry / 4u;
  return 4u * (3u * block + field) + entry % 4u;
}

// Before scale and shift.
fn matrixBlock(instance: u32, row: u32, block: u32) -> vec4f {
  let size = select(0u, params.size, row < params.samples);
  let draws = drawsAfter(params.first, instance);
  if (ENTRIES != SPARSE && ENTRIES != STUDENT) {
    return randomBlock(draws, MATRIX_STREAM, row, block, size, ENTRIES);
  }
  let firsts = randomWords(draws, MATRIX_STREAM, row, block);
  let seconds = randomWords(draws, SECOND_WORDS_STREAM, row, block);
  if (ENTRIES == STUDENT) {
    return within(size, block, students(firsts, seconds, params.law.shape.xy));
  }
  let kept = seconds <= vec4u(params.law.sparseThreshold);
  return within(size, block, select(vec4f(), params.law.shape.x * variates(GAUSSIAN, firsts), kept));
}

// Which of the user's matrices an instance takes.
fn listedIndex(instance: u32) -> u32 {
  return (params.law.firstListed + instance) % params.law.listed;
}

fn startBlock(instance: u32, copy: u32, block: u32) -> vec4f {
  return randomBlock(drawsAfter(params.first, instance), START_STREAM, copy, block, params.size, GAUSSIAN);
}

// A block with its entries from `size` on made zero.
fn within(size: u32, block: u32, entries: vec4f) -> vec4f {
  return select(vec4f(), entries, entriesOf(block) < vec4u(size));
}

// The part of the unit vector along `entry` that lies in a block.
fn unitBlock(entry: u32, block: u32) -> vec4f {
  return vec4f(entriesOf(block) == vec4u(entry));
}

// Four consecutive entries, which begin one or two places into `a` and go on into `b`.
fn oneOn(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(a.yzw, b.x);
}

fn twoOn(a: vec4f, b: vec4f) -> vec4f {
  return vec4f(a.zw, b.xy);
}
