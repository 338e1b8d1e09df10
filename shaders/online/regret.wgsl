// Plays one rule against the losses, as src/backends/reference/online.ts does. Needs player.wgsl, for x.

// A block holds the STABILITY_DRAWS plays.
const_assert STABILITY_DRAWS == 4;

fn probe(record: u32) -> vec4u {
  var plays = vec4u();
  for (var j = 0u; j < STABILITY_DRAWS; j++) {
    plays = vec4u(plays.yzw, play_x(STABILITY_STREAM, STABILITY_DRAWS * record + j));
  }
  return plays;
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
  }
  var record = params.firstRecord;
  for (var t = params.begin + 1u; t <= params.end; t++) {
    let recording = t == recorded[record];
    var before = vec4u();
    if (recording) {
      before = probe(record);
    }
    observe_x(t, t - 1u, play_x(NOISE_STREAM, t - 1u));
    if (recording) {
      let after = probe(record);
      var moved = 0.0;
      for (var j = 0u; j < STABILITY_DRAWS; j++) {
        moved += distance_x(before[j], after[j]);
      }
      let regret = regret_x();
      writeCell(2u * record, regret.value, regret.finite);
      writeCell(2u * record + 1u, moved * (1.0 / STABILITY_DRAWS), true);
      record++;
    }
  }
  suspend();
}
