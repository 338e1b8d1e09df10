/** Bounds what a lane of a stepping kernel keeps in registers: the host's side of shaders/linear/share. */
import registersSource from "../../../../shaders/linear/share/registers.wgsl?raw";
import storageSource from "../../../../shaders/linear/share/storage.wgsl?raw";
import type { Constants } from "../pipelines.js";
import { type Team, teamOf } from "../team.js";

/** A GPU runs few threads at once if each has more than 128 registers. Addresses, sums and counters take the rest. */
export const SHARE_REGISTERS = 96;

export interface Demand {
  blocks: number;
  /** How many threads would serve best, and how many there may be. */
  lanes: number;
  mostLanes: number;
  /** For each of a lane's blocks, and for whatever else the kernel holds. */
  blockRegisters: number;
  otherRegisters: number;
}

export interface Share {
  team: Team;
  /** Blocks to a lane. */
  owned: number;
  inRegisters: boolean;
  source: string;
  constants: Constants;
}

/** A team grows until a lane's blocks fit in registers. If the largest team is too small, they lie in storage. */
export function shareOf(device: GPUDevice, demand: Demand): Share {
  const { blocks, lanes, mostLanes, blockRegisters, otherRegisters } = demand;
  const fitting = Math.max(0, Math.floor((SHARE_REGISTERS - otherRegisters) / blockRegisters));
  const fewest = Math.ceil(blocks / fitting);
  const team = teamOf(device, Math.min(mostLanes, Math.max(lanes, fewest)), fewest);
  const owned = Math.ceil(blocks / team.constants.LANES);
  return owned <= fitting
    ? { team, owned, inRegisters: true, source: registersSource, constants: { OWNED: owned } }
    : { team, owned, inRegisters: false, source: storageSource, constants: {} };
}
