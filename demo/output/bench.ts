/** "How fast is my GPU?": `avgcase bench` in a dialog, which keeps other work from starting meanwhile. */
import type { BenchResult } from "avgcase";
import { toReport } from "avgcase/plot";
import { byId, element } from "../dom.js";
import { BACKENDS } from "../wording.js";
import { Runner } from "../work/runner.js";
import { sectionElements } from "./report.js";

const runner = new Runner();

export function showBench(): void {
  const dialog = byId<HTMLDialogElement>("bench-dialog");
  const bar = byId<HTMLProgressElement>("bench-progress");
  function enter(state: "running" | "done" | "error", text: string, ...details: HTMLElement[]): void {
    dialog.dataset.bench = state;
    bar.hidden = state !== "running";
    byId("bench-verdict").textContent = text;
    byId("bench-details").replaceChildren(...details);
  }
  function answer(bench: BenchResult): void {
    const [section] = toReport(bench);
    const devices = bench.backends.map(({ backend, available, device }) =>
      element("p", {}, `${BACKENDS[backend]}: ${available ? "" : "missing, since "}${device}`),
    );
    enter("done", section.verdict, ...devices, ...sectionElements(section));
  }
  bar.value = 0;
  enter("running", "Checking each back end against f64, and timing it. This takes up to 45 seconds.");
  byId("bench-close").onclick = (): void => dialog.close();
  dialog.onclose = (): void => runner.cancel();
  dialog.showModal();
  runner.start(
    { type: "bench" },
    {
      update(update): void {
        if (update.type === "progress") bar.value = update.progress.done / update.progress.total;
      },
      answer,
      failure: ({ reason }) => enter("error", `The benchmark failed: ${reason}`),
    },
  );
}
