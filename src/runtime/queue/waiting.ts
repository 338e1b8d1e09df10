/** Waiting for a Redis that may never answer. */
import { unlessAborted } from "../../base/pause.js";

const FAREWELL_MS = 3000;

/** For tidying up before leaving: whatever is left undone expires, or is redone by others. */
export async function briefly(work: Promise<unknown>): Promise<void> {
  await unlessAborted(work, AbortSignal.timeout(FAREWELL_MS)).catch(() => {});
}
