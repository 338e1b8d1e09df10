// For linear/lanczos.wgsl: multiplies two vectors by a whole tridiagonal, a block to a thread. Constant: THREADS.

@group(0) @binding(1) var<storage> tridiagonals: array<mat3x4f>;
@group(0) @binding(2) var<storage> vectors: array<mat2x4f>;
@group(0) @binding(3) var<storage, read_write> products: array<mat2x4f>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let across = blocksIn(params.size);
  let instance = id.x / across;
  let block = id.x % across;
  if (instance >= params.instances) {
    return;
  }
  // A block past either end is this one again, and its coupling is zero.
  let back = u32(block > 0u);
  let at = instance * COPIES * across + block;
  let diagonal = tridiagonals[at][DIAGONAL];
  let right = tridiagonals[at][COUPLING];
  let left = vec4f(f32(back) * tridiagonals[at - back][COUPLING].w, right.xyz);
  for (var copy = 0u; copy < COPIES; copy++) {
    let x = vectors[id.x][copy];
    let before = vectors[id.x - back][copy].w;
    let after = vectors[id.x + u32(block + 1u < across)][copy].x;
    products[id.x][copy] = left * vec4f(before, x.xyz) + diagonal * x + right * vec4f(x.yzw, after);
  }
}
