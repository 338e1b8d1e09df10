// The rows of √size·A for an `iid` A whose first axis is stretched, one to a thread. Needs spike.wgsl.

@group(0) @binding(1) var<storage, read_write> rows: array<vec4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let instance = id.x / params.samples;
  let row = id.x % params.samples;
  if (instance >= params.instances) {
    return;
  }
  let across = blocksIn(params.size);
  let stretch = levelOf(instance).stretch;
  let shift = sqrt(f32(params.size)) * select(1.0, stretch, row == 0u);
  for (var block = 0u; block < across; block++) {
    let entries = spike.radius * matrixBlock(instance, row, block) + shift * unitBlock(row, block);
    rows[id.x * across + block] = entries * vec4f(select(1.0, stretch, block == 0u), vec3f(1.0));
  }
}
