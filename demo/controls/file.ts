/** Takes matrix files, chosen or dropped anywhere on the page. They never leave the browser. */
import { element } from "../dom.js";
import { type Draft, draftOf, type Job, listOf, textOf, uploadInUse } from "../job.js";
import { firstPoint, withoutSweepOf } from "../paths.js";
import { inPageWords } from "../wording.js";
import type { Answers } from "../work/protocol.js";
import { Runner } from "../work/runner.js";
import { type Control, type Editor, labelled } from "./control.js";
import { hasProblem, withProblem } from "./problem.js";

const HINT = "Or drop it on the page: Matrix Market, .npy, .npz or CSV. It stays in your browser.";

let uploads = 0;

function jobWith(editor: Editor, files: File[], { problem, ...about }: Answers["read"]): Job {
  const present = editor.attempt().job;
  const job = hasProblem(present.spec) ? present : editor.jobOf("estimate");
  const upload = { id: ++uploads, files, contents: problem.matrices ?? problem.files, ...about };
  // A link that waits for these files has said what they are.
  const isAwaited =
    !uploadInUse(job) && problem.files && textOf(draftOf(job.spec.problem).files) === textOf(problem.files);
  if (isAwaited) return { ...job, upload };
  return {
    ...job,
    upload,
    spec: withoutSweepOf(withProblem(firstPoint(job.spec), problem), ["problem"]),
    source: "control",
  };
}

export function fileControl(editor: Editor): Control {
  const reader = new Runner();
  const input = element("input", { type: "file", multiple: true });
  let isReading = false;
  function refresh(hint: HTMLElement): string {
    hint.textContent = uploadInUse(editor.attempt().job)?.summary ?? HINT;
    return isReading ? "reading…" : "";
  }
  // An error in a file has the file's name for its field.
  const fields = ({ problem }: Draft): string[] => [
    "problem.files",
    "problem.matrices",
    ...listOf(draftOf(problem).files).map(textOf),
  ];
  const control = labelled(editor, { label: "Your matrix", fields }, { input, refresh });

  function setReading(is: boolean): void {
    isReading = is;
    control.refresh();
  }
  function take(files: File[]): void {
    if (files.length === 0) return;
    const twice = files.find(({ name }, at) => files.findIndex((other) => other.name === name) < at);
    if (twice) {
      refuse(`two of the files are named ${twice.name}; rename one`);
      return;
    }
    setReading(true);
    control.element.scrollIntoView({ block: "nearest" });
    reader.start(
      { type: "read", files },
      {
        answer(answer): void {
          setReading(false);
          editor.change(jobWith(editor, files, answer));
        },
        failure: ({ field, reason }) => refuse(inPageWords(field ? `${field}: ${reason}` : reason)),
      },
    );
  }
  function refuse(message: string): void {
    reader.cancel();
    setReading(false);
    control.showError(message);
    editor.refuse(message);
  }

  input.onchange = (): void => {
    take(Array.from(input.files ?? []));
    // So that the same file can be chosen again, once it is mended.
    input.value = "";
  };
  const hasFiles = ({ dataTransfer }: DragEvent): boolean => dataTransfer?.types.includes("Files") ?? false;
  document.ondragover = (event): void => {
    if (!hasFiles(event)) return;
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
  return control;
}
