// What roots.wgsl makes of a game: for each instance, player and row.
struct PlayerRow {
  // G in columns i, i + 1 and i + 2, and the player's start.
  entries: vec4f,
  // Scratch for one term of the root: L in rows i + 1 and i + 2, and the solution so far.
  solving: vec3f,
  // √G times the start.
  root: f32,
}

fn playerRowAt(instance: u32, player: u32, row: u32) -> u32 {
  return (2u * instance + player) * 4u * blocksIn(params.size) + row;
}
