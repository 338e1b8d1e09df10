/** Takes matrix files, chosen or dropped anywhere on the page. They never leave the browser. */
import { element } from "../dom.js";
import { LINEAR } from "../examples.js";
import { draftOf, taskOf } from "../job.js";
import { Runner } from "../work/runner.js";
import { type Control, type Editor, labelled } from "./control.js";
import { withProblem } from "./problem.js";

const HINT = "Or drop it on the page: Matrix Market, .npy, .npz or CSV. It stays in your browser.";

export interface FileControl extends Control {
  /** The latest files that could be read. */
  files(): File[];
}

export function fileControl(editor: Editor): FileControl {
  const reader = new Runner();
  const input = element("input", { type: "file", multiple: true });
  const aside = element("span", { className: "value" });
  let latest: { files: File[]; summary: string; source?: unknown } = { files: [], summary: "" };

  function refresh(): void {
    const { matrices, files } = draftOf(editor.job().spec.problem);
    const isUsed = latest.source !== undefined && (matrices ?? files) === latest.source;
    hint.textContent = isUsed ? latest.summary : HINT;
  }
  const control = labelled(
    editor,
    { label: "Your matrix", fields: () => ["problem.files"] },
    { input, aside, refresh },
  );
  const hint = control.element.querySelector(".hint") as HTMLElement;

  function take(files: File[]): void {
    if (files.length === 0) return;
    aside.textContent = "reading…";
    reader.start(
      { type: "read", files },
      {
        answer({ problem, summary }): void {
          aside.textContent = "";
          const { spec, backend } = editor.job();
          const named = draftOf(spec.problem);
          // A link that waits for these files has said what they are.
          const isAwaited = problem.files !== undefined && String(named.files) === String(problem.files);
          const chosen = isAwaited ? named : problem;
          latest = { files, summary, source: chosen.matrices ?? chosen.files };
          const base = isAwaited ? spec : { ...(taskOf(spec) === "estimate" ? spec : LINEAR), instances: undefined };
          editor.change({ spec: withProblem(base, chosen), backend });
        },
        failure({ field, reason }): void {
          aside.textContent = "";
          control.showError(field ? `${field}: ${reason}` : reason);
        },
      },
    );
  }

  input.onchange = (): void => {
    take(Array.from(input.files ?? []));
    // So that the same file can be chosen again, once it is mended.
    input.value = "";
  };
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes("Files") ?? false;
  document.ondragover = (event): void => {
    if (!hasFiles(event) || !input.isConnected) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  };
  document.ondragleave = (): void => document.body.classList.remove("dropping");
  document.ondrop = (event): void => {
    document.body.classList.remove("dropping");
    if (!hasFiles(event)) return;
    event.preventDefault();
    take(Array.from(event.dataTransfer?.files ?? []));
  };
  return { ...control, files: () => latest.files };
}
