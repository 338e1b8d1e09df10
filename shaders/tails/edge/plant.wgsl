// Stores an instance's eigenvalues, with the first one planted, and weighs them as src/math/linear/tails/edge.ts does.
// A turn takes one eigenvalue. Between dispatches the weight's place holds the sum so far.
// Constant: the AXES of an eigenvalue. Needs proposal.wgsl, and the law's `coordinatesOf` and `eigenvalueAt`.

@group(0) @binding(2) var<storage, read_write> eigenvalues: array<Eigenvalue>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let instance = id.x;
  if (instance >= params.instances) {
    return;
  }
  let plainShare = planting.numbers.x;
  let logShare = accurateLog((1.0 - plainShare) / f32(params.size));
  let choices = choicesOf(instance);
  var ratio = vec2f(0.0, plainShare);
  if (params.begin > 0u) {
    let saved = values[weightAt(instance)];
    ratio = vec2f(bitcast<f32>(saved.bits), bitcast<f32>(saved.exponent));
  }
  for (var k = params.begin; k < params.end; k++) {
    var coordinates = coordinatesOf(drawsAfter(params.first, instance), k);
    var exponent = logShare;
    for (var axis = 0u; axis < AXES; axis++) { // unrolled
      if (k == 0u && choices.x >= plainShare) {
        coordinates[axis] = propose(axis, choices[1u + axis]);
      }
      exponent -= logWeightAt(axis, coordinates[axis]);
    }
    ratio = plusExp(ratio, exponent);
    eigenvalues[instance * params.size + k] = eigenvalueAt(coordinates);
  }
  if (params.end < params.size) {
    values[weightAt(instance)] = wide(ratio.x, bitcast<i32>(ratio.y));
    return;
  }
  writeWeight(instance, -logOfSum(ratio));
}
