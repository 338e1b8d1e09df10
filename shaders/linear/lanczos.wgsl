// Reduces a large G = XᵀX to a tridiagonal, with a team for each instance. Lanczos runs from two start vectors at
// once, and each becomes the first unit vector of its own tridiagonal matrix. A dispatch finds Lanczos vector `begin`
// from G times the last one, which stripes.wgsl left in STRIPES shares.
// Least squares keeps only the first matrix; the second costs no further read of X. Needs team.wgsl.

alias Block = mat2x4f;
alias Sum = vec2f;
const SUM_SLOTS = 2;

@group(0) @binding(1) var<storage, read_write> tridiagonals: array<f32>;
@group(0) @binding(2) var<storage, read_write> vectors: array<Block>;
@group(0) @binding(3) var<storage> shares: array<Block>;
// The vector before the last, times its coupling to the last.
@group(0) @binding(4) var<storage, read_write> earlier: array<Block>;

fn total(thread: u32, slot: u32, term: Sum) -> Sum {
  let offered = offerSum(thread, slot, term);
  teamBarrier();
  return takeSum(thread, slot, offered);
}

fn dots(a: Block, b: Block) -> vec2f {
  return vec2f(dot(a[0], b[0]), dot(a[1], b[1]));
}

fn scaled(block: Block, factors: vec2f) -> Block {
  return Block(factors.x * block[0], factors.y * block[1]);
}

// Zero where the Krylov space is exhausted, which ends the tridiagonal.
fn inverse(lengths: vec2f) -> vec2f {
  const NEGLIGIBLE = vec2f(1e-15);
  return select(vec2f(), 1.0 / max(lengths, NEGLIGIBLE), lengths > NEGLIGIBLE);
}

fn record(instance: u32, field: u32, entry: u32, pair: vec2f) {
  for (var copy = 0u; copy < COPIES; copy++) {
    tridiagonals[tridiagonalEntry(instance, field, copy, entry)] = pair[copy];
  }
}

// A block of the next vector, before it is made orthogonal to the last one.
fn candidate(instance: u32, block: u32) -> Block {
  if (params.begin == 0u) {
    return Block(startBlock(instance, 0u, block), startBlock(instance, 1u, block));
  }
  let across = blocksIn(params.size);
  var product = Block();
  for (var stripe = 0u; stripe < STRIPES; stripe++) {
    product += shares[(instance * STRIPES + stripe) * across + block];
  }
  return product - earlier[instance * across + block];
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, invocation: Invocation) {
  let thread = threadOf(invocation);
  let lane = thread % LANES;
  let instance = group.x * GROUP + thread / LANES;
  let width = select(0u, blocksIn(params.size), instance < params.instances);
  let first = instance * width;

  // The next vector is formed in the place of the earlier one.
  var overlap = vec2f();
  for (var block = lane; block < width; block += LANES) {
    let next = candidate(instance, block);
    earlier[first + block] = next;
    overlap += dots(next, vectors[first + block]);
  }
  let alpha = total(thread, 0u, overlap);
  var squares = vec2f();
  for (var at = first + lane; at < first + width; at += LANES) {
    let next = earlier[at] - scaled(vectors[at], alpha);
    earlier[at] = next;
    squares += dots(next, next);
  }
  let beta = sqrt(total(thread, 1u, squares));
  for (var at = first + lane; at < first + width; at += LANES) {
    let next = earlier[at];
    earlier[at] = scaled(vectors[at], beta);
    vectors[at] = scaled(next, inverse(beta));
  }

  if (lane > 0u || instance >= params.instances) {
    return;
  }
  if (params.begin == 0u) {
    record(instance, START, 0u, beta);
    return;
  }
  record(instance, DIAGONAL, params.begin - 1u, alpha);
  record(instance, COUPLING, params.begin - 1u, beta);
}
