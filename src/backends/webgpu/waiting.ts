/** Each implementation of WebGPU needs some help while the host waits for it. Its adapter's file says what. */
import { whileWaiting } from "#adapter";

const waits = new Set<{ device: GPUDevice }>();
let timer: ReturnType<typeof setInterval> | undefined;

function help(): void {
  whileWaiting(new Set(Array.from(waits, ({ device }) => device)));
}

export function waitFor<T>(device: GPUDevice, work: Promise<T>): Promise<T> {
  const wait = { device };
  if (waits.size === 0) timer = setInterval(help, 1);
  waits.add(wait);
  return work.finally(() => {
    waits.delete(wait);
    if (waits.size === 0) clearInterval(timer);
  });
}
