// Draws eigenvalues from a list. Needs the type Eigenvalue.

@group(0) @binding(1) var<storage> list: array<Eigenvalue>;

fn placeInList(draws: Draws, k: u32) -> u32 {
  return randomWords(draws, SPECTRUM_STREAM, 0u, k).x % arrayLength(&list);
}

fn eigenvalue(draws: Draws, k: u32) -> Eigenvalue {
  return list[placeInList(draws, k)];
}
