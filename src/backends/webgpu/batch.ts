/** The buffers and commands of one batch of instances. It cuts work into short submissions, and checks each one. */
import { messageOf } from "../../base/errors.js";
import { unlessAborted } from "../../base/pause.js";
import { type DeviceLease, WANTED_BUFFER_BYTES } from "./device.js";
import { gpuError, lossOf, scoped } from "./errors.js";

/** GPUBufferUsage and GPUMapMode, which are not globals in Node. */
const USAGE = { mapRead: 1, copySource: 4, copyTarget: 8, uniform: 64, storage: 128 } as const;
const MAP_READ = 1;

/** The default limit on workgroups along one dimension. */
export const MAX_WORKGROUPS = 65_535;
/** Multiply-adds that one workgroup may do in a submission, however idle the rest of the GPU is. */
export const MAX_DEPTH = 2 ** 27;
/** From what a laptop does in a submission to what a large card does. */
const HARDWARE_WORK: [number, number] = [2 ** 34, 2 ** 39];
const SOFTWARE_WORK = 2 ** 28;
const SUBMISSION_SECONDS = 0.05;

export interface Budget {
  /** Multiply-adds to a submission. Windows resets a GPU that is busy with one for about 2 s. */
  work: number;
  bufferBytes: number;
  /** Where `work` may go as the device shows its speed. */
  workRange?: [least: number, most: number];
}

export function budgetOf({ device, software }: DeviceLease): Budget {
  const { maxStorageBufferBindingSize, maxBufferSize } = device.limits;
  return {
    ...(software ? { work: SOFTWARE_WORK } : { work: HARDWARE_WORK[0], workRange: HARDWARE_WORK }),
    bufferBytes: Math.min(WANTED_BUFFER_BYTES, maxStorageBufferBindingSize, maxBufferSize),
  };
}

/** Moves the budget towards what the device does in SUBMISSION_SECONDS. A submission far below it tells nothing. */
export function adaptBudget(budget: Budget, work: number, seconds: number): void {
  if (!budget.workRange || work < budget.work / 4) return;
  const [least, most] = budget.workRange;
  budget.work = Math.max(least, Math.min(most, 2 * budget.work, (work * SUBMISSION_SECONDS) / seconds));
}

export interface Dispatch {
  pipeline: GPUComputePipeline;
  /** The uniform at binding 0. */
  params: ArrayBufferView<ArrayBuffer>;
  /** By binding. */
  buffers: Record<number, GPUBuffer>;
  workgroups: [number, number?];
  /** Multiply-adds: of all workgroups, and of one. */
  work: number;
  depth: number;
}

export class Batch {
  private readonly buffers: GPUBuffer[] = [];
  private readonly uniforms: GPUBuffer[] = [];
  private readonly commands: ((encoder: GPUCommandEncoder) => void)[] = [];
  private readonly failures: Promise<string | undefined>[] = [];
  private largestWorkspace?: GPUBuffer;
  private work = 0;
  private depth = 0;

  constructor(
    private readonly device: GPUDevice,
    readonly budget: Budget,
    private readonly signal?: AbortSignal,
  ) {}

  /** A storage buffer of zeros. */
  storage(bytes: number): GPUBuffer {
    return this.create(bytes, USAGE.storage | USAGE.copySource, this.buffers);
  }

  /** Storage with any contents, which later callers get too. Dispatches run in order, so they can take turns with it. */
  workspace(bytes: number): GPUBuffer {
    if (!this.largestWorkspace || this.largestWorkspace.size < bytes) this.largestWorkspace = this.storage(bytes);
    return this.largestWorkspace;
  }

  upload(data: ArrayBufferView<ArrayBuffer>): GPUBuffer {
    return this.filled(data, USAGE.storage, this.buffers);
  }

  async dispatch({ pipeline, params, buffers, workgroups, work, depth }: Dispatch): Promise<void> {
    if (this.work + work > this.budget.work || this.depth + depth > MAX_DEPTH) await this.submit();
    this.work += work;
    this.depth += depth;
    const bound = { 0: this.filled(params, USAGE.uniform, this.uniforms), ...buffers };
    const entries = Object.entries(bound).map(([binding, buffer]) => ({
      binding: Number(binding),
      resource: { buffer },
    }));
    this.commands.push((encoder) => {
      const pass = encoder.beginComputePass();
      pass.setPipeline(pipeline);
      pass.setBindGroup(0, this.device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }));
      pass.dispatchWorkgroups(workgroups[0], workgroups[1] ?? 1);
      pass.end();
    });
  }

  /** Runs all that was dispatched, and gives the buffer's bytes. They are valid until `destroy`. */
  async read(source: GPUBuffer): Promise<ArrayBuffer> {
    const copy = this.create(source.size, USAGE.mapRead | USAGE.copyTarget, this.buffers);
    this.commands.push((encoder) => encoder.copyBufferToBuffer(source, 0, copy, 0, source.size));
    await this.submit(() => copy.mapAsync(MAP_READ));
    return copy.getMappedRange();
  }

  destroy(): void {
    for (const buffer of [...this.buffers.splice(0), ...this.uniforms.splice(0)]) buffer.destroy();
  }

  private async submit(finished = (): Promise<unknown> => this.device.queue.onSubmittedWorkDone()): Promise<void> {
    this.signal?.throwIfAborted();
    const began = performance.now();
    const done = this.checked(() => {
      const encoder = this.device.createCommandEncoder();
      for (const command of this.commands.splice(0)) command(encoder);
      this.device.queue.submit([encoder.finish()]);
      return finished().then(() => undefined, messageOf);
    });
    // The first failure is the cause of the later ones.
    const failure = (await unlessAborted(Promise.all([...this.failures.splice(0), done]), this.signal)).find(
      (reason) => reason !== undefined,
    );
    const reason = (await lossOf(this.device)) ?? failure;
    if (reason !== undefined) throw gpuError(reason);
    for (const buffer of this.uniforms.splice(0)) buffer.destroy();
    adaptBudget(this.budget, this.work, (performance.now() - began) / 1000);
    this.work = 0;
    this.depth = 0;
  }

  private create(size: number, usage: number, owner: GPUBuffer[]): GPUBuffer {
    const buffer = this.checked(() => this.device.createBuffer({ size, usage }));
    owner.push(buffer);
    return buffer;
  }

  private filled(data: ArrayBufferView<ArrayBuffer>, usage: number, owner: GPUBuffer[]): GPUBuffer {
    const buffer = this.create(data.byteLength, usage | USAGE.copyTarget, owner);
    this.checked(() => this.device.queue.writeBuffer(buffer, 0, data.buffer, data.byteOffset, data.byteLength));
    return buffer;
  }

  private checked<T>(calls: () => T): T {
    const [result, failure] = scoped(this.device, calls);
    this.failures.push(failure);
    return result;
  }
}
