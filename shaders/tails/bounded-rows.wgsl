// The rows of src/math/linear/tails/bounded.ts, one to a thread, from what row-law.wgsl wrote. Needs spike.wgsl.

const HALF_WIDTH = sqrt(3.0);
const LAST_ATTEMPT = 1023u;

@group(0) @binding(1) var<storage, read_write> rows: array<vec4f>;
@group(0) @binding(2) var<storage> directions: array<vec4f>;
@group(0) @binding(3) var<storage> passed: array<f32>;

// The tilted entries at the quantiles of uniforms on (−1, 1).
fn tiltedEntries(tilts: vec4f, w: vec4f) -> vec4f {
  let b = select(1.0, HALF_WIDTH, ENTRIES == UNIFORM) * tilts;
  let lower = (1.0 - w) * exp(max(-2.0 * b, vec4f(-50.0)));
  if (ENTRIES == RADEMACHER) {
    return select(vec4f(-1.0), vec4f(1.0), select(1.0 + w > lower, w > vec4f(), b == vec4f()));
  }
  // log(cosh b + w·sinh b) / b, by its series where the closed form would cancel.
  // 1 + w is exact. The `max` keeps a compiler from adding w to `lower` first, which would lose a small `lower`.
  let mean = 0.5 * (max(1.0 + w, vec4f()) + lower);
  let logs = vec4f(accurateLog(mean.x), accurateLog(mean.y), accurateLog(mean.z), accurateLog(mean.w));
  let series = w + b * (1.0 - w * w) * (0.5 + b * (-w / 3.0 + b * (w * w / 4.0 - 1.0 / 12)));
  return HALF_WIDTH * select(1.0 + logs / max(b, vec4f(1.0 / 16)), series, b < vec4f(1.0 / 16));
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let instance = id.x / params.samples;
  let row = id.x % params.samples;
  if (instance >= params.instances) {
    return;
  }
  let across = blocksIn(params.size);
  let draws = drawsAfter(params.first, instance);
  let level = levelOf(instance);
  // Downwards the density is below the plain one, so plain rows are drawn until one is accepted.
  for (var attempt = 0u; attempt <= LAST_ATTEMPT; attempt++) {
    let chances = randomWords(draws, ROW_TILTS_STREAM, row, attempt);
    var node = 0u;
    while (level.strength > 0.0 && node + 1u < u32(level.nodes) && passed[instance * NODES + node] < unitUniform(chances.x)) {
      node++;
    }
    let tilt = f32(node) * level.spacing * sqrt(abs(level.strength));
    var along = 0.0;
    for (var block = 0u; block < across; block++) {
      let words = randomWords(draws, MATRIX_STREAM, row + attempt * params.samples, block);
      let uniforms = vec4f(signedUniform(words.x), signedUniform(words.y), signedUniform(words.z), signedUniform(words.w));
      let u = directions[instance * across + block];
      let entries = within(params.size, block, tiltedEntries(tilt * u, uniforms));
      rows[id.x * across + block] = entries;
      along += dot(entries, u);
    }
    if (level.strength >= 0.0 || accurateLog(unitUniform(chances.y)) < 0.5 * level.strength * along * along) {
      return;
    }
  }
}
