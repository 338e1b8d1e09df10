// Copies the values of a batch's first few instances, so that the others need not cross the bus. Needs wide.wgsl.

struct Params {
  instances: u32,
  cells: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
// By cell, then instance.
@group(0) @binding(1) var<storage, read> values: array<Wide>;
// By instance, then cell.
@group(0) @binding(2) var<storage, read_write> leading: array<Wide>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.cells) {
    leading[id.y * params.cells + id.x] = values[id.x * params.instances + id.y];
  }
}
