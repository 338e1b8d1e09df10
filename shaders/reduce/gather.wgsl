// Copies the records that begin with a tag, so that only those cross the bus: the table's occupied bins, or the values
// that found no room there. Within a cell they land in any order. Constants: THREADS. Needs wide.wgsl.

struct Params {
  recordsToCell: u32,
  wordsToRecord: u32,
  firstRecord: u32,
  endRecord: u32,
}

@group(0) @binding(0) var<uniform> params: Params;
@group(0) @binding(1) var<storage> records: array<u32>;
// Where each cell's next record goes.
@group(0) @binding(2) var<storage, read_write> cursors: array<atomic<u32>>;
@group(0) @binding(3) var<storage, read_write> gathered: array<u32>;

@compute @workgroup_size(THREADS)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let record = params.firstRecord + id.x;
  let words = params.wordsToRecord;
  if (record >= params.endRecord || isFiniteBits(records[record * words])) {
    return;
  }
  let at = atomicAdd(&cursors[record / params.recordsToCell], 1u);
  for (var word = 0u; word < words; word++) {
    gathered[at * words + word] = records[record * words + word];
  }
}
