/** Cuts a range into batches that fit the device, and runs a program on each. */
import type { Range } from "../../math/job.js";
import { Batch, type Budget, MAX_WORKGROUPS } from "./batch.js";
import { OutOfMemory } from "./errors.js";
import type { Footprint, Program } from "./program.js";
import { MOST_INSTANCES, type ReadCells, VALUE_BYTES } from "./reducer.js";

export class Batcher {
  private readonly footprints: Footprint[];
  private fitting = MOST_INSTANCES;

  constructor(
    private readonly device: GPUDevice,
    private readonly budget: Budget,
    readonly program: Program,
    private readonly cells: number,
  ) {
    this.footprints = [...program.footprints, { bytes: VALUE_BYTES * cells, work: 0, workgroups: 0 }];
  }

  /** It grows with the budget of work. */
  get largest(): number {
    const { budget } = this;
    const bounds = this.footprints.map(({ bytes, work, workgroups }) =>
      Math.min(budget.bufferBytes / bytes, budget.work / work, MAX_WORKGROUPS / workgroups),
    );
    return Math.max(1, Math.floor(Math.min(this.fitting, ...bounds)));
  }

  /** Computes a range in equal batches, and in smaller ones from the first time that memory runs out. */
  async run<T>(
    { first, count }: Range,
    signal: AbortSignal,
    read: ReadCells<T>,
    use: (cells: T, part: Range) => Promise<void> | void,
  ): Promise<void> {
    for (let done = 0; done < count; ) {
      const part = {
        first: first + done,
        count: Math.ceil((count - done) / Math.ceil((count - done) / this.largest)),
      };
      const batch = new Batch(this.device, this.budget, signal);
      try {
        const values = batch.storage(VALUE_BYTES * this.cells * part.count);
        await this.program.compute(batch, part, values);
        await use(await read(batch, values, this.cells, part), part);
        done += part.count;
      } catch (error) {
        if (!(error instanceof OutOfMemory) || part.count === 1) throw error;
        this.fitting = Math.min(this.fitting, part.count >> 1);
      } finally {
        batch.destroy();
      }
    }
  }
}
