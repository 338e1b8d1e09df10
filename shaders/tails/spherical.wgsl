// Weighs a whole tridiagonal by the contour integrals of src/math/linear/tails/spherical.ts, an instance to a thread. An earlier
// kernel may have left a logarithm in the weight's place, which is added. Needs spike.wgsl.

const LEAN = 0.5;
const STEP = 0.25;
const NEGLIGIBLE = 1e-6;
const MOST_NODES = 48u;
const MOST_TURNS = 64u;
// The contour may cross the real line this many of its widths from the saddle.
const NEAR_ENOUGH = 0.15;

@group(0) @binding(1) var<storage> tridiagonals: array<vec4f>;

// The levels from `first` to `end`, which pull the same way. A downward side is an upward one of −G.
struct Side {
  tridiagonal: u32,
  sign: f32,
  first: u32,
  end: u32,
}

// What is known at a real point x.
struct Point {
  x: f32,
  isAbove: bool,
  // Σ (x − λ)^−k for k = 1, 2 and 3, and log det(x − G).
  traces: vec3f,
  logDeterminant: f32,
  // Of the levels, weighted by their terms at x.
  logSum: f32,
  meanPull: f32,
  // Twice the second derivative of the integrand's logarithm.
  curvature: f32,
}

// Four diagonal entries, and the couplings after them.
fn linksOf(side: Side, block: u32) -> mat2x4f {
  let at = side.tridiagonal + 3u * block;
  return mat2x4f(side.sign * (tridiagonals[at + DIAGONAL] - spike.centre), abs(tridiagonals[at + COUPLING]));
}

fn rowsIn(block: u32) -> u32 {
  return min(4u, params.size - 4u * block);
}

fn pullOf(level: u32) -> f32 {
  return abs(spike.levels[level].pull);
}

fn exponentOf(level: u32, x: f32) -> f32 {
  return spike.levels[level].logCoefficient + pullOf(level) * x;
}

// From the pivots of x − G, which are all positive if x is above every eigenvalue.
fn pointAt(side: Side, x: f32) -> Point {
  var inverse = 0.0;
  var coupling = 0.0;
  // The pivot's first three derivatives over the pivot, with the second negated.
  var slope = 0.0;
  var bend = 0.0;
  var twist = 0.0;
  var traces = vec3f();
  var product = 1.0;
  var octaves = 0;
  var isAbove = true;
  for (var block = 0u; isAbove && block < blocksIn(params.size); block++) {
    var links = linksOf(side, block);
    for (var i = 0u; i < rowsIn(block); i++) {
      let carried = coupling * coupling * inverse;
      let pivot = x - links[0].x - carried;
      isAbove = isAbove && pivot > 1e-9;
      inverse = select(0.0, 1.0 / pivot, isAbove);
      let share = carried * inverse;
      twist = share * (twist + 6.0 * slope * (slope * slope + bend));
      bend = share * (bend + 2.0 * slope * slope);
      slope = inverse + share * slope;
      let own = bend + slope * slope;
      traces += vec3f(slope, own, 0.5 * (twist + slope * (2.0 * own + bend)));
      product *= pivot;
      coupling = links[1].x;
      links = mat2x4f(links[0].yzwx, links[1].yzwx);
    }
    let split = frexp(product);
    product = split.fract;
    octaves += split.exp;
  }

  var top = -ENDLESS;
  for (var level = side.first; level < side.end; level++) {
    top = max(top, exponentOf(level, x));
  }
  var moments = vec3f();
  for (var level = side.first; level < side.end; level++) {
    let pull = pullOf(level);
    moments += faded(exponentOf(level, x) - top) * vec3f(1.0, pull, pull * pull);
  }
  let mean = moments.y / moments.x;
  let curvature = traces.y + 2.0 * max(moments.z / moments.x - mean * mean, 0.0);
  let logDeterminant = accurateLog(product) + LN2 * f32(octaves);
  return Point(x, isAbove, traces, logDeterminant, top + accurateLog(moments.x), mean, curvature);
}

// Newton's method on a model with one pole, within a bracket.
fn saddleOf(side: Side) -> Point {
  var low = -ENDLESS;
  var bound = low;
  var before = 0.0;
  for (var block = 0u; block < blocksIn(params.size); block++) {
    let links = linksOf(side, block);
    let diagonal = select(vec4f(-ENDLESS), links[0], entriesOf(block) < vec4u(params.size));
    let discs = diagonal + links[1] + vec4f(before, links[1].xyz);
    low = max(low, max(max(diagonal.x, diagonal.y), max(diagonal.z, diagonal.w)));
    bound = max(bound, max(max(discs.x, discs.y), max(discs.z, discs.w)));
    before = links[1].w;
  }
  // A Gram matrix has no negative eigenvalue, which bounds the least one better than Gershgorin's discs.
  bound = select(bound, min(bound, spike.centre), side.sign < 0.0);
  var high = bound + f32(params.size) / pullOf(side.first);
  var x = bound + 0.5 / pullOf(side.first);
  var point: Point;
  for (var turn = 1u; turn <= MOST_TURNS; turn++) {
    point = pointAt(side, x);
    let gap = 2.0 * point.meanPull - point.traces.x;
    if (point.isAbove && gap * gap < 2.0 * NEAR_ENOUGH * NEAR_ENOUGH * point.curvature) {
      break;
    }
    let isRight = point.isAbove && gap > 0.0;
    high = select(high, x, isRight);
    low = select(x, low, isRight);
    let newton = x - gap / (point.curvature + gap * point.traces.z / point.traces.y);
    let next = select(0.5 * (low + high), newton, point.isAbove && newton > low && newton < high);
    x = select(next, high, turn == MOST_TURNS - 1u);
  }
  return point;
}

// √(det(x − G) / det(x + z − G)) at four z: the real parts, the imaginary parts, and the logarithms of factors on both.
// The ratio of the leading minors only turns anticlockwise, so its root changes sign as it crosses the negative axis.
fn inverseRoots(side: Side, x: f32, zRe: vec4f, zIm: vec4f) -> mat3x4f {
  var re = vec4f(1.0);
  var im = vec4f();
  var changeRe = vec4f();
  var changeIm = vec4f();
  var signs = vec4f(1.0);
  var octaves = vec4i();
  var inverse = 0.0;
  var coupling = 0.0;
  for (var block = 0u; block < blocksIn(params.size); block++) {
    var links = linksOf(side, block);
    for (var i = 0u; i < rowsIn(block); i++) {
      let carried = coupling * coupling * inverse;
      inverse = 1.0 / (x - links[0].x - carried);
      changeRe = inverse * (carried * changeRe + zRe * re - zIm * im);
      changeIm = inverse * (carried * changeIm + zRe * im + zIm * re);
      signs = select(signs, -signs, (im >= vec4f()) & (im + changeIm < vec4f()));
      re += changeRe;
      im += changeIm;
      coupling = links[1].x;
      links = mat2x4f(links[0].yzwx, links[1].yzwx);
    }
    let excess = (bitcast<vec4i>(abs(re) + abs(im)) >> vec4u(23u)) - 127;
    let factor = bitcast<vec4f>((127 - excess) << vec4u(23u));
    re *= factor;
    im *= factor;
    changeRe *= factor;
    changeIm *= factor;
    octaves += excess;
  }
  let modulus = sqrt(re * re + im * im);
  let large = sqrt(0.5 * (modulus + abs(re)));
  let small = abs(im) / (2.0 * large);
  let isRight = re > vec4f();
  let rootIm = select(large, small, isRight) * select(vec4f(-1.0), vec4f(1.0), im < vec4f());
  return mat3x4f(signs / modulus * select(small, large, isRight), signs / modulus * rootIm, -0.5 * LN2 * vec4f(octaves));
}

fn logContour(side: Side) -> f32 {
  let saddle = saddleOf(side);
  let width = sqrt(2.0 / saddle.curvature);
  var sum = 0.5;
  var size = 1.0;
  for (var block = 0u; block < MOST_NODES / 4u && size > NEGLIGIBLE; block++) {
    let growth = exp(STEP * vec4f(entriesOf(block) + 1u));
    let along = 0.5 * (growth + 1.0 / growth);
    let up = 0.5 * (growth - 1.0 / growth);
    let zRe = width * LEAN * (1.0 - along);
    let zIm = width * up;
    let roots = inverseRoots(side, saddle.x, zRe, zIm);
    var re = vec4f();
    var im = vec4f();
    size = 0.0;
    for (var level = side.first; level < side.end; level++) {
      let exponents = exponentOf(level, saddle.x) - saddle.logSum + roots[2] + pullOf(level) * zRe;
      // Most levels are far from this instance's outlier.
      if (any(exponents > vec4f(-25.0))) {
        let moduli = exp(max(exponents, vec4f(-50.0)));
        let phases = pullOf(level) * zIm;
        let turns = transpose(mat4x2f(cosSin(phases.x), cosSin(phases.y), cosSin(phases.z), cosSin(phases.w)));
        re += moduli * turns[0];
        im += moduli * turns[1];
        size += moduli.w * along.w;
      }
    }
    sum += dot(re * roots[0] - im * roots[1], along) - LEAN * dot(re * roots[1] + im * roots[0], up);
  }
  return saddle.logSum - 0.5 * saddle.logDeterminant + accurateLog(sum * width * (STEP / (2 * HALF_PI)));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.instances) {
    return;
  }
  var ratio = vec2f(spike.levels[0].logCoefficient, 1.0);
  var side = Side(3u * id.x * COPIES * blocksIn(params.size), 0.0, 1u, 1u);
  for (; side.first < arrayLength(&spike.levels); side.first = side.end) {
    side.sign = sign(spike.levels[side.first].pull);
    while (side.end < arrayLength(&spike.levels) && sign(spike.levels[side.end].pull) == side.sign) {
      side.end++;
    }
    ratio = plusExp(ratio, logContour(side));
  }
  writeWeight(id.x, bitcast<f32>(values[weightAt(id.x)].bits) - logOfSum(ratio));
}
