// Has x and y play each other, as src/backends/reference/online.ts does. Needs player.wgsl, for both.

// The cell starts at zero, and f32 counts exactly up to 2^24.
fn countPlay(cell: u32) {
  if (ids.lane == 0u) {
    let at = cellAt(params.records + cell);
    values[at].bits = bitcast<u32>(bitcast<f32>(values[at].bits) + 1.0);
  }
}

@compute @workgroup_size(THREADS)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) thread: u32) {
  let instance = instanceOf(group.x, thread);
  if (instance >= params.instances) {
    return;
  }
  resume(instance, thread);
  if (params.begin == 0u) {
    start_x();
    start_y();
  }
  var record = params.firstRecord;
  for (var t = params.begin + 1u; t <= params.end; t++) {
    let i = play_x(NOISE_STREAM, t - 1u);
    let j = play_y(OPPONENT_NOISE_STREAM, t - 1u);
    observe_x(t, j, i);
    observe_y(t, i, j);
    countPlay(i);
    countPlay(COUNT_x + j);
    if (t == recorded[record]) {
      let x = regret_x();
      let y = regret_y();
      writeCell(record, (x.value + y.value) / f32(t), x.finite && y.finite);
      record++;
    }
  }
  suspend();
}
