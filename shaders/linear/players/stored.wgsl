// For operators/banded.wgsl: the game that roots.wgsl wrote. Needs row.wgsl and modes/players.wgsl.

@group(0) @binding(1) var<storage> rows: array<PlayerRow>;

fn entriesIn(instance: u32, player: u32, block: u32) -> mat4x4f {
  let at = playerRowAt(instance, player, 4u * block);
  return transpose(mat4x4f(rows[at].entries, rows[at + 1u].entries, rows[at + 2u].entries, rows[at + 3u].entries));
}

fn rowsOfG(instance: u32, block: u32) -> mat3x4f {
  let entries = entriesIn(instance, 0u, block);
  return mat3x4f(entries[0], entries[1], entries[2]);
}

// A = [[0, √G], [−√G, 0]]
fn startOf(instance: u32, player: u32, block: u32) -> vec4f {
  let at = playerRowAt(instance, 1u - player, 4u * block);
  startImage = select(1.0, -1.0, player == 1u) * vec4f(rows[at].root, rows[at + 1u].root, rows[at + 2u].root, rows[at + 3u].root);
  return entriesIn(instance, player, block)[3];
}
