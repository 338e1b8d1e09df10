// Householder's reduction of a stored Gram matrix G to a whole tridiagonal. A step is two dispatches: reflect.wgsl finds
// reflection `begin`, and sweep.wgsl applies the one before it to G, so that G is read once a step. Constant: THREADS.

// A block of each vector. G still lacks the update −vqᵀ − qvᵀ. The next reflection is I − uuᵀ, and p = Gu.
struct Reflection {
  v: vec4f,
  q: vec4f,
  u: vec4f,
  p: vec4f,
}

@group(0) @binding(2) var<storage, read_write> tiles: array<mat4x4f>;
@group(0) @binding(3) var<storage, read_write> reflections: array<Reflection>;
