/** Lays out the threads that share a vector: the host's side of shaders/team/team.wgsl. */
import noSubgroupsSource from "../../../shaders/team/no-subgroups.wgsl?raw";
import subgroupsSource from "../../../shaders/team/subgroups.wgsl?raw";
import teamSource from "../../../shaders/team/team.wgsl?raw";

/** Small teams share a workgroup, up to this many threads. */
const SHARED_THREADS = 64;
/** A lane takes up to this many times its share, if the team then fits in a subgroup and needs no barrier. */
const MOST_CROWDING = 2;

export interface Team {
  sources: string[];
  constants: { LANES: number; CLUSTER: number; GROUP: number };
  /** Additions in one sum, over all lanes. */
  sumWork: number;
}

/** A team of exactly `lanes` threads. */
export function exactTeam(device: GPUDevice, LANES: number): Team {
  // Sizes of subgroups are powers of two, and this is the largest that divides LANES.
  const CLUSTER = Math.min(leastSubgroup(device), LANES & -LANES);
  return {
    sources: [CLUSTER > 1 ? subgroupsSource : noSubgroupsSource, teamSource],
    constants: { LANES, CLUSTER, GROUP: Math.max(1, Math.floor(SHARED_THREADS / LANES)) },
    sumWork: LANES * (Math.log2(CLUSTER) + LANES / CLUSTER),
  };
}

/**
 * A team of about `lanes` threads, rounded to the largest clusters. Rounding never passes a multiple of 128.
 * @param fewest It is not rounded down to fewer than this.
 */
export function teamOf(device: GPUDevice, lanes: number, fewest = 1): Team {
  const cluster = Math.min(leastSubgroup(device), 2 ** Math.ceil(Math.log2(lanes)));
  const crowds = cluster > 1 && cluster >= Math.max(fewest, lanes / MOST_CROWDING);
  return exactTeam(device, cluster * (crowds ? 1 : Math.ceil(lanes / cluster)));
}

function leastSubgroup(device: GPUDevice): number {
  return device.features.has("subgroups") ? (device.adapterInfo.subgroupMinSize ?? 1) : 1;
}
