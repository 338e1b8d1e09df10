// rowLawOf in src/math/linear/tails/bounded.ts, an instance to a thread. It leaves the logarithm of its factor in the
// weight's place. Constant: the most NODES of any level. Needs spike.wgsl.

@group(0) @binding(2) var<storage, read_write> directions: array<vec4f>;
// For each instance, the running sums of the nodes' chances.
@group(0) @binding(3) var<storage, read_write> passed: array<f32>;

fn logs(block: vec4f) -> vec4f {
  return vec4f(accurateLog(block.x), accurateLog(block.y), accurateLog(block.z), accurateLog(block.w));
}

// |log E exp(√x·entry)| is far below 1 in a long row, so it comes from its series. Below zero, √x is imaginary.
// The second column has the signs of the means.
fn logMoments(variate: u32, x: vec4f) -> mat2x4f {
  let isUniform = variate == UNIFORM;
  let y = select(1.0, 3.0, isUniform) * x;
  let ofCosh = y * (1.0 / 2 + y * (-1.0 / 12 + y * (1.0 / 45 + y * (-17.0 / 2520 + y * (31.0 / 14175)))));
  let ofSinh = y * (1.0 / 6 + y * (-1.0 / 180 + y * (1.0 / 2835 + y * (-1.0 / 37800))));
  let series = select(ofCosh, ofSinh, isUniform);
  let isSmall = abs(y) < vec4f(0.1);
  if (all(isSmall)) {
    return mat2x4f(series, vec4f(1.0));
  }
  let b = sqrt(max(abs(y), vec4f(0.1)));
  var growth = b;
  var rest = 0.5 + select(0.5, -0.5, isUniform) * exp(max(-2.0 * b, vec4f(-50.0)));
  if (any(y < vec4f())) {
    let turns = transpose(mat4x2f(cosSin(b.x), cosSin(b.y), cosSin(b.z), cosSin(b.w)));
    growth = vec4f();
    rest = select(turns[0], turns[1], isUniform);
  }
  let closed = growth + logs(max(abs(rest), vec4f(1e-20)) / select(vec4f(1.0), b, isUniform));
  return mat2x4f(select(closed, series, isSmall), select(sign(rest), vec4f(1.0), isSmall));
}

// Writes the direction, and gives the part of the log weight that comes from how it was drawn.
fn drawDirection(instance: u32, level: Level) -> f32 {
  let across = blocksIn(params.size);
  let variance = 1.0 - level.flatness * level.flatness;
  var squares = 0.0;
  var folding = 0.0;
  for (var block = 0u; block < across; block++) {
    let normals = randomBlock(drawsAfter(params.first, instance), DIRECTION_STREAM, 0u, block, params.size, GAUSSIAN);
    let drawn = within(params.size, block, abs(level.flatness + sqrt(variance) * normals));
    let folded = level.flatness / variance * drawn;
    directions[instance * across + block] = drawn;
    squares += dot(drawn, drawn);
    folding += total(logMoments(RADEMACHER, folded * folded)[0]);
  }
  for (var block = 0u; block < across; block++) {
    directions[instance * across + block] *= inverseSqrt(squares);
  }
  let half = 0.5 * f32(params.size);
  let mean = squares / f32(params.size);
  return (level.shape - half) * accurateLog(mean) + (half / variance - level.shape) * mean - folding;
}

// A node's term of Z(u), as a factor and an exponent.
fn termOf(instance: u32, level: Level, node: u32) -> vec2f {
  let across = blocksIn(params.size);
  let place = f32(node) * level.spacing;
  var signs = vec4f(1.0);
  var exponents = vec4f();
  for (var block = 0u; block < across; block++) {
    let u = directions[instance * across + block];
    let moments = logMoments(ENTRIES, level.strength * place * place * u * u);
    exponents += moments[0];
    signs *= moments[1];
  }
  let factor = select(1.0, 2.0, node > 0u) * level.spacing * 0.3989422804014327;
  return vec2f(factor * signs.x * signs.y * signs.z * signs.w, total(exponents) - 0.5 * place * place);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let instance = id.x;
  if (instance >= params.instances) {
    return;
  }
  let level = levelOf(instance);
  if (level.strength == 0.0) {
    return;
  }
  let logFactor = level.logFactor + drawDirection(instance, level);
  var sum = vec2f(-ENDLESS, 0.0);
  for (var node = 0u; node < u32(level.nodes); node++) {
    let term = termOf(instance, level, node);
    let top = max(sum.x, term.y);
    sum = vec2f(top, sum.y * faded(sum.x - top) + term.x * faded(term.y - top));
    passed[instance * NODES + node] = logOfSum(sum);
  }
  // Below this the sum is the quadrature's error, and may be negative.
  sum.y = max(sum.y, 1e-9);
  for (var node = 0u; node < u32(level.nodes); node++) {
    passed[instance * NODES + node] = faded(passed[instance * NODES + node] - logOfSum(sum));
  }
  values[weightAt(instance)] = wide(logFactor + f32(params.samples) * logOfSum(sum), 0);
}
