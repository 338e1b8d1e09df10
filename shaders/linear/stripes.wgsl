// Multiplies two vectors by G = XᵀX, and reads X only once. A team takes one of STRIPES stripes, each STRIPE rows of
// tiles (see tiles.wgsl), and writes its share of the product. A lane holds half of each of OWNED tiles at a time,
// since whole ones would not fit in its registers. Needs team.wgsl.

alias Block = mat2x4f;
// Two rows times two vectors.
alias Sum = vec4f;
const SUM_SLOTS = 2;

@group(0) @binding(1) var<storage> tiles: array<array<mat2x4f, 2>>;
@group(0) @binding(2) var<storage> vectors: array<Block>;
// Indexed by instance, stripe and block.
@group(0) @binding(3) var<storage, read_write> shares: array<Block>;

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, invocation: Invocation) {
  let thread = threadOf(invocation);
  let lane = thread % LANES;
  let team = group.x * GROUP + thread / LANES;
  let across = blocksIn(params.size);
  let down = blocksIn(params.samples);
  let instance = team / STRIPES;
  let width = select(0u, across, instance < params.instances);

  var x: array<Block, OWNED>;
  var share: array<Block, OWNED>;
  for (var j = 0u; j < OWNED; j++) { // unrolled
    if (j * LANES + lane < width) {
      x[j] = vectors[instance * across + j * LANES + lane];
    }
  }
  for (var i = 0u; i < 2u * STRIPE; i++) {
    let row = team % STRIPES * STRIPE + i / 2u;
    let half = i % 2u;
    var held = array<mat2x4f, OWNED>();
    var term = mat2x2f();
    for (var j = 0u; j < OWNED; j++) { // unrolled
      if (row < down && j * LANES + lane < width) {
        held[j] = tiles[(instance * down + row) * across + j * LANES + lane][half];
      }
      term += transpose(held[j]) * x[j];
    }
    let offered = offerSum(thread, half, Sum(term[0], term[1]));
    teamBarrier();
    let image = takeSum(thread, half, offered);
    for (var j = 0u; j < OWNED; j++) { // unrolled
      share[j] += held[j] * mat2x2f(image.xy, image.zw);
    }
  }
  for (var j = 0u; j < OWNED; j++) { // unrolled
    if (j * LANES + lane < width) {
      shares[team * across + j * LANES + lane] = share[j];
    }
  }
}
