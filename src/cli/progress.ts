import type { Progress } from "../runtime/options.js";

export interface ProgressBar {
  update(progress: Progress): void;
  /** Takes the bar off the screen. */
  stop(): void;
}

/** A bar on standard error, if that is a terminal. */
export async function progressBar(): Promise<ProgressBar | undefined> {
  if (!process.stderr.isTTY) return undefined;
  const { default: bars } = await import("cli-progress");
  // The cursor and line wrapping are left alone, so that a killed run cannot spoil the terminal.
  const bar = new bars.SingleBar(
    {
      format: "{bar} {percentage}%  {value}/{total} on {backend}{where}, {eta_formatted} left",
      barsize: 24,
      clearOnComplete: true,
      linewrap: true,
    },
    bars.Presets.shades_classic,
  );
  return {
    update({ done, total, backend, point }: Progress): void {
      const payload = { backend, where: point ? `, point ${point.index}/${point.count}` : "" };
      if (!bar.isActive) bar.start(total, done, payload);
      bar.setTotal(total);
      bar.update(done, payload);
    },
    stop: () => bar.stop(),
  };
}
