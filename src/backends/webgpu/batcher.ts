/** Cuts a range into batches that fit the device, and runs a program on each. */
import type { Range } from "../../math/job.js";
import { Batch, MAX_WORKGROUPS } from "./batch.js";
import type { Budget } from "./budget.js";
import { OutOfMemory } from "./errors.js";
import type { Footprint, Program } from "./program.js";
import { type OpenCollector, VALUE_BYTES } from "./values.js";
import { trafficWork } from "./work.js";

const MOST_INSTANCES = 2 ** 19;

export class Batcher {
  private readonly footprints: Footprint[];
  private fitting = MOST_INSTANCES;

  constructor(
    private readonly device: GPUDevice,
    private readonly budget: Budget,
    readonly program: Program,
    private readonly cells: number,
  ) {
    const bytes = VALUE_BYTES * cells;
    this.footprints = [...program.footprints, { bytes, work: trafficWork(bytes), workgroups: 0 }];
  }

  /** The instances in a batch, with this much work to a submission. */
  largest(budget = this.budget.work): number {
    const bounds = this.footprints.map(({ bytes, work, workgroups }) =>
      Math.min(this.budget.bufferBytes / bytes, budget / work, MAX_WORKGROUPS / workgroups),
    );
    return Math.max(1, Math.floor(Math.min(this.fitting, ...bounds)));
  }

  /** Computes a range in equal batches. If memory runs out, what was collected is in doubt, and it starts again with smaller ones. */
  async run<T>(range: Range, signal: AbortSignal, open: OpenCollector<T>): Promise<T> {
    for (;;) {
      const batch = new Batch(this.device, this.budget, signal);
      let count = 0;
      try {
        const collector = open(batch, this.cells, range, this.fitting);
        for (let done = 0; done < range.count; done += count) {
          count = Math.ceil((range.count - done) / Math.ceil((range.count - done) / this.largest()));
          const part = { first: range.first + done, count };
          const values = batch.storage(VALUE_BYTES * this.cells * count);
          await this.program.compute(batch, part, values);
          await collector.add(values, part);
          batch.next();
        }
        return await collector.finish();
      } catch (error) {
        if (!(error instanceof OutOfMemory) || this.fitting === 1) throw error;
        this.fitting = Math.ceil(Math.min(this.fitting, count) / 2);
      } finally {
        batch.destroy();
      }
    }
  }
}
