/** The ways to take a job away: its result as files, and the job itself as a link, a command and code. */
import type { TaskResult } from "avgcase";
import { toCsv } from "avgcase/plot";
import { byId, element } from "../dom.js";
import { draftOf, type Linked, listOf, taskOf } from "../job.js";
import type { Figure } from "./figure.js";
import { codeFor, commandFor, installCommand } from "./recipes.js";

const TYPES = { svg: "image/svg+xml", csv: "text/csv", json: "application/json" };
const NOTICE_MILLISECONDS = 1500;

/** One file, with each picture below the one before. */
function stacked(pictures: SVGSVGElement[]): string {
  const whole = pictures[0].cloneNode() as SVGSVGElement;
  let height = 0;
  for (const picture of pictures) {
    picture.setAttribute("y", String(height));
    height += picture.height.baseVal.value;
  }
  whole.setAttribute("height", String(height));
  whole.setAttribute("viewBox", `0 0 ${whole.width.baseVal.value} ${height}`);
  whole.append(...pictures);
  return `${new XMLSerializer().serializeToString(whole)}\n`;
}

export function offerResult(result: TaskResult | undefined, figures: Figure[] = []): void {
  const notice = byId("save-notice");
  notice.textContent = "";
  function svg(): string | undefined {
    const pictures = figures.flatMap((figure) => figure.forSaving() ?? []);
    const missing = figures[1].isBusy ? "The spectrum is not ready, so it is not in the file." : "";
    notice.textContent = pictures.length > 0 ? missing : figures[0].note;
    return pictures.length > 0 ? stacked(pictures) : undefined;
  }
  for (const [extension, type] of Object.entries(TYPES)) {
    const button = byId<HTMLButtonElement>(`save-${extension}`);
    button.disabled = !result;
    button.onclick = (): void => {
      if (!result) return;
      const text = extension === "svg" ? svg() : extension === "csv" ? toCsv(result) : `${JSON.stringify(result)}\n`;
      if (!text) return;
      const href = URL.createObjectURL(new Blob([text], { type }));
      element("a", { href, download: `avgcase-${taskOf({ ...result.spec })}.${extension}` }).click();
      URL.revokeObjectURL(href);
    };
  }
}

export function offerJob(job: Linked): void {
  for (const [id, text] of Object.entries({
    install: installCommand(),
    command: commandFor(job),
    code: codeFor(job),
  })) {
    byId(id).textContent = text;
    copies(`copy-${id}`, () => text);
  }
  const files = listOf(draftOf(job.spec.problem).files);
  byId("needs").textContent = files.length > 0 ? `Put ${files.join(", ")} in that folder too.` : "";
  copies("copy-link", () => location.href);
}

function copies(id: string, text: () => string): void {
  const button = byId(id);
  button.dataset.label ??= button.textContent ?? "";
  button.onclick = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text());
      button.textContent = "Copied";
    } catch {
      button.textContent = "Not allowed to copy";
    }
    setTimeout(() => button.replaceChildren(button.dataset.label ?? ""), NOTICE_MILLISECONDS);
  };
}
