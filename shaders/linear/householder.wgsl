// Reduces a small Gram matrix to a tridiagonal. A thread keeps one row of G = XᵀX in registers, so X is never stored and only
// vectors pass through workgroup memory. The dispatch takes in the samples from `begin` to `end`.
// Constant: BLOCKS to a row, and so 4 BLOCKS lanes. Needs team.wgsl.

alias Sum = vec3f;
const SUM_SLOTS = 2;
// A column with less than this squared length is rounding noise, and too small to divide by.
const NEGLIGIBLE = 1e-30;

@group(0) @binding(1) var<storage, read_write> tridiagonals: array<f32>;
// G so far, where the samples take several dispatches.
@group(0) @binding(2) var<storage, read_write> grams: array<vec4f>;

// Four rows of X for each instance. The two halves take turns, which saves a barrier.
var<workgroup> sampled: array<array<vec4f, THREADS>, 2>;
// The vectors of a reflection. The column's two halves take turns too.
var<workgroup> columns: array<array<f32, THREADS>, 2>;
var<workgroup> products: array<f32, THREADS>;
// From the lane below the diagonal: its entries of the column and of the two start vectors.
var<workgroup> heads: array<vec3f, GROUP>;

// Every loop over this is unrolled, so that it stays in registers.
var<private> row: array<vec4f, BLOCKS>;

fn columnBlock(turn: u32, at: u32) -> vec4f {
  return vec4f(columns[turn][at], columns[turn][at + 1u], columns[turn][at + 2u], columns[turn][at + 3u]);
}

fn productBlock(at: u32) -> vec4f {
  return vec4f(products[at], products[at + 1u], products[at + 2u], products[at + 3u]);
}

fn addSamples(instance: u32, base: u32, lane: u32) {
  for (var first = params.begin; first < params.end; first += 4u) {
    let turn = (first / 4u) % 2u;
    sampled[turn][base + lane] = matrixBlock(instance, first + lane / BLOCKS, lane % BLOCKS);
    workgroupBarrier();
    for (var i = 0u; i < 4u; i++) {
      let at = base + i * BLOCKS;
      let weight = sampled[turn][at + lane / 4u][lane % 4u];
      for (var b = 0u; b < BLOCKS; b++) { // unrolled
        row[b] += weight * sampled[turn][at + b];
      }
    }
  }
}

// Gives this lane's diagonal entry and coupling, and its entries of the two start vectors, which turn with the matrix.
fn tridiagonalise(instance: u32, base: u32, lane: u32) -> vec4f {
  var start = vec2f(startBlock(instance, 0u, lane / 4u)[lane % 4u], startBlock(instance, 1u, lane / 4u)[lane % 4u]);
  var link = vec2f();
  var entry = row[0].x;
  for (var k = 0u; k < params.size; k++) {
    let turn = k % 2u;
    let below = select(0.0, entry, lane > k);
    let own = vec3f(below, start);
    columns[turn][base + lane] = below;
    if (lane == min(k + 1u, LANES - 1u)) {
      heads[base / LANES] = own;
    }
    let offeredDots = offerSum(base + lane, 0u, below * own);
    workgroupBarrier();

    // The reflection I − βvvᵀ takes the column below the diagonal to `coupling` times its first unit vector.
    let dots = takeSum(base + lane, 0u, offeredDots);
    let head = heads[base / LANES];
    var coupling = 0.0;
    var beta = 0.0;
    if (dots.x > NEGLIGIBLE) {
      coupling = select(-1.0, 1.0, head.x < 0.0) * sqrt(dots.x);
      beta = 1.0 / (dots.x - coupling * head.x);
    }
    link = select(link, vec2f(entry, coupling), lane == k);
    let ownV = below - select(0.0, coupling, lane == k + 1u);
    start -= ownV * beta * (dots.yz - coupling * head.yz);

    // v is the column, except in entry k + 1. Rows and columns up to k are finished.
    let firstBlock = select(BLOCKS, (k + 1u) / 4u, lane > k);
    var along = vec4f();
    var leading = vec4f();
    for (var b = 0u; b < BLOCKS; b++) { // unrolled
      if (b >= firstBlock) {
        along += row[b] * columnBlock(turn, base + 4u * b);
        leading = select(leading, row[b], b == firstBlock);
      }
    }
    entry = dot(leading, unitBlock(k + 1u, firstBlock));
    let ownP = select(0.0, beta * (dot(along, vec4f(1.0)) - coupling * entry), lane > k);
    products[base + lane] = ownP;
    let offeredOverlap = offerSum(base + lane, 1u, vec3f(ownV * ownP, 0.0, 0.0));
    workgroupBarrier();

    // With p = βGv, the reflected matrix is G − vpᵀ − pvᵀ + β(v·p)vvᵀ. Of its column k + 1, only `entry` is read again.
    let weight = ownP - beta * takeSum(base + lane, 1u, offeredOverlap).x * ownV;
    entry -= ownV * products[base + min(k + 1u, LANES - 1u)] + weight * (head.x - coupling);
    for (var b = 0u; b < BLOCKS; b++) { // unrolled
      if (b >= firstBlock) {
        row[b] -= ownV * productBlock(base + 4u * b) + weight * columnBlock(turn, base + 4u * b);
      }
    }
  }
  return vec4f(link, start);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, invocation: Invocation) {
  let thread = threadOf(invocation);
  let instance = group.x * GROUP + teamOf(thread);
  let lane = thread % LANES;
  let live = instance < params.instances;
  addSamples(instance, teamOf(thread) * LANES, lane);

  // Adding the earlier part last keeps the rounding of a very tall matrix small.
  let isLast = params.end == params.samples;
  for (var b = 0u; b < BLOCKS; b++) { // unrolled
    let at = (instance * BLOCKS + b) * LANES + lane;
    if (live && params.begin > 0u) {
      row[b] += grams[at];
    }
    if (live && !isLast) {
      grams[at] = row[b];
    }
    row[b] /= f32(params.samples);
  }
  if (!isLast) {
    return;
  }

  let reduced = tridiagonalise(instance, teamOf(thread) * LANES, lane);
  for (var copy = 0u; live && copy < COPIES; copy++) {
    tridiagonals[tridiagonalEntry(instance, DIAGONAL, copy, lane)] = reduced.x;
    tridiagonals[tridiagonalEntry(instance, COUPLING, copy, lane)] = reduced.y;
    tridiagonals[tridiagonalEntry(instance, START, copy, lane)] = reduced[2u + copy];
  }
}
