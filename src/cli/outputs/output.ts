import type { Choices } from "../../tasks/presentation/picture.js";
import type { Report } from "../../tasks/presentation/report.js";

/** A format that `--out` can write. It imports what is heavy only when it renders. */
export interface Output {
  /** In lower case, with its dot. */
  extension: string;
  /** Whether it holds a figure. */
  draws?: true;
  render<Shown>(result: Shown, report: Report<Shown>, choices?: Choices): Promise<Iterable<string>>;
}
