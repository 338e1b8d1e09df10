/** How many instances of one job a worker should claim, from its own speed. */
import type { Runner } from "../../backends/runner.js";
import type { Job } from "../../math/job.js";

const FIRST_SECONDS = 0.05;
const SHORTEST_SECONDS = 0.5;
const LONGEST_SECONDS = 5;
/** A range's cost in Redis hardly depends on its length, so ranges grow with the job's age and with its histograms. */
const SHARE_OF_SPENT = 0.1;
const BYTES_PER_SECOND = 1e6;
const MAX_GROWTH = 16;

export interface Appetite {
  /** Instances a second. */
  speed: number;
  /** Even at the end of a job. */
  least: number;
  most: number;
}

export class Pace {
  /** Fewer instances than this leave hardware idle. */
  private readonly grain: number;
  private speed: number;
  private size: number;
  private spent = 0;

  constructor({ work }: Job, { slots, grain, speed }: Runner) {
    this.grain = slots * grain;
    this.speed = (slots * speed) / work;
    this.size = FIRST_SECONDS * this.speed;
  }

  get appetite(): Appetite {
    const { grain, speed, size } = this;
    const [least, most] = [Math.min(size, SHORTEST_SECONDS * speed), size].map((n) => grain * Math.ceil(n / grain));
    return { speed, least, most };
  }

  record(instances: number, seconds: number, bytes: number): void {
    this.spent += seconds;
    this.speed = instances / seconds;
    const aim = Math.max(SHORTEST_SECONDS, SHARE_OF_SPENT * this.spent, bytes / BYTES_PER_SECOND);
    const trusted = Math.max(this.size, MAX_GROWTH * instances);
    this.size = Math.min(trusted, this.speed * Math.min(LONGEST_SECONDS, aim));
  }
}
