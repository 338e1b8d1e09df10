/** A spec, an option or a file is wrong. The command line exits with status 2. */
export class InputError extends Error {
  override readonly name = "InputError";

  /** @param field Where the fault is: a path in the spec such as `problem.rows`, or a file and line. */
  constructor(
    readonly field: string,
    readonly reason: string,
    options?: ErrorOptions,
  ) {
    super(`${field}: ${reason}`, options);
  }
}

/** A back end is missing, or failed while it ran. */
export class BackendError extends Error {
  override readonly name = "BackendError";
}

/** A GPU that is there but cannot do this job: it builds no pipeline, or gives wrong numbers. */
export class GpuError extends BackendError {}

/** A lost device or a crashed thread: the same work may well succeed on a new one. */
export class Fault extends BackendError {
  constructor(
    readonly backend: "webgpu" | "cpu",
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
