// The Spike of src/math/linear/tails/planting.ts. Needs tails/common.wgsl.

struct Level {
  until: f32,
  pull: f32,
  logCoefficient: f32,
  stretch: f32,
  strength: f32,
  spacing: f32,
  nodes: f32,
  flatness: f32,
  shape: f32,
  logFactor: f32,
}

struct Spike {
  centre: f32,
  radius: f32,
  levels: array<Level>,
}

@group(0) @binding(7) var<storage> spike: Spike;

fn levelOf(instance: u32) -> Level {
  let choice = choicesOf(instance).x;
  var index = 0u;
  while (index + 1u < arrayLength(&spike.levels) && choice >= spike.levels[index].until) {
    index++;
  }
  return spike.levels[index];
}
