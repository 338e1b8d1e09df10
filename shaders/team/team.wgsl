// A team is LANES threads that work on one vector; GROUP teams share a workgroup. Each CLUSTER of its lanes lies in one
// subgroup. A team of one cluster needs no barrier and no workgroup memory.
// Needs subgroups.wgsl or no-subgroups.wgsl, the type Sum, and SUM_SLOTS: the sums that may be under way at once.

const THREADS = GROUP * LANES;
const ONE_CLUSTER = LANES == CLUSTER;
const TERMS = LANES / CLUSTER;

// With a row for each team, a term's bounds check is a constant. Otherwise each term's address takes a register.
var<workgroup> clusterSums: array<array<array<Sum, TERMS>, select(GROUP, 1, ONE_CLUSTER)>, SUM_SLOTS>;

// Within the workgroup. A compiler cannot tell that a drawn number is below THREADS, and so that a lone team is 0.
fn teamOf(thread: u32) -> u32 {
  return select(thread / LANES, 0u, GROUP == 1);
}

fn teamBarrier() {
  if (!ONE_CLUSTER) {
    workgroupBarrier();
  }
}

// A sum takes offerSum, teamBarrier and takeSum. Its slot is free again after one more barrier.
fn offerSum(thread: u32, slot: u32, term: Sum) -> Sum {
  let offered = clusterSum(term);
  if (!ONE_CLUSTER && thread % CLUSTER == 0u) {
    clusterSums[slot][teamOf(thread)][thread % LANES / CLUSTER] = offered;
  }
  return offered;
}

// Every lane gets the same bits, wherever the team sits.
fn takeSum(thread: u32, slot: u32, offered: Sum) -> Sum {
  if (ONE_CLUSTER) {
    return offered;
  }
  // Where the terms are many, the lanes of a cluster divide them.
  const READERS = select(1u, CLUSTER, TERMS % CLUSTER == 0);
  var sum = Sum();
  for (var i = 0u; i < TERMS; i += READERS) {
    sum += clusterSums[slot][teamOf(thread)][i + thread % READERS];
  }
  if (READERS > 1u) {
    return clusterSum(sum);
  }
  return sum;
}
