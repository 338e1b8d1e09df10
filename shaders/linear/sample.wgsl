// Samples matrices into storage, a 4 × 4 tile to a thread. See tiles.wgsl for the layout.
// Constant: THREADS. Needs chi.wgsl.

@group(0) @binding(1) var<storage, read_write> tiles: array<mat4x4f>;

// See sampleHessenberg in src/math/linear/ensembles/reduced.ts.
fn hessenbergBlock(instance: u32, row: u32, block: u32) -> vec4f {
  var entries = vec4f();
  if (block >= row / 4u) {
    entries = select(vec4f(), matrixBlock(instance, row, block), entriesOf(block) >= vec4u(row));
  }
  if (row > 0u && row < params.size && block == (row - 1u) / 4u) {
    let below = chiPair(drawsAfter(params.first, instance), row, vec2f(f32(params.fullSize - row), 0.0)).x;
    entries += below * unitBlock(row - 1u, block);
  }
  return entries;
}

fn randomPart(instance: u32, row: u32, block: u32) -> vec4f {
  if (HESSENBERG) {
    return hessenbergBlock(instance, row, block);
  }
  return matrixBlock(instance, row, block);
}

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let across = blocksIn(params.size);
  let down = blocksIn(params.samples);
  let instance = id.x / (across * down);
  if (instance >= params.instances) {
    return;
  }
  let block = id.x % across;
  for (var i = 0u; i < 4u; i++) {
    let row = 4u * (id.x / across % down) + i;
    tiles[id.x][i] = params.scale * randomPart(instance, row, block) + params.shift * unitBlock(row, block);
  }
}
