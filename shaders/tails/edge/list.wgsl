// For plant.wgsl: a list, where the coordinate is a place in it. Needs linear/operators/list.wgsl.

fn coordinatesOf(draws: Draws, k: u32) -> vec2f {
  return vec2f(f32(placeInList(draws, k)) + 0.5, 0.0);
}

fn eigenvalueAt(coordinates: vec2f) -> Eigenvalue {
  return list[min(u32(coordinates.x), arrayLength(&list) - 1u)];
}
