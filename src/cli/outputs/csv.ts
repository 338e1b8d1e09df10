import type { Report } from "../../tasks/presentation/report.js";
import type { Output } from "./output.js";

export const csv: Output = {
  extension: ".csv",
  async render<Shown>(result: Shown, report: Report<Shown>): Promise<Iterable<string>> {
    const { csvBlocks } = await import("../../io/csv.js");
    return csvBlocks(report.records(result));
  },
};
