/** `avgcase plot <file>`: draws a saved result, and computes nothing. */
import type { Command } from "commander";
import { InputError } from "../../base/errors.js";
import { checkWritable, nameOf, writeWhole } from "../../io/files.js";
import { readJson } from "../../io/json.js";
import { openResult } from "../../tasks/open-result.js";
import type { Choices } from "../../tasks/presentation/picture.js";
import { taskReport } from "../../tasks/views.js";
import { collect } from "../flags.js";
import { addExamples } from "../help.js";
import { EXTENSIONS, type Output, outputFor } from "../outputs.js";
import { numberOrText } from "../values.js";

export function addPlotCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("plot")
    .description("draw a saved result")
    .argument("<file>", "a result as JSON; - reads standard input")
    .option("--out <file>", `write a ${EXTENSIONS} file; may be repeated (default: print the SVG)`, collect)
    .option("--x <axis>", "step or evaluations")
    .option("--x-scale <scale>", "linear or log")
    .option("--y <metric>", "dist2, residual2, dist, residual, loss or halting; regret or stability; gap or strategies")
    .option("--statistic <name>", "mean, median, q05, q95 or max")
    .option("--width <pixels>", "of the figure (default: 720)", numberOrText)
    .option("--theme <name>", "light or dark (default: light)");
  addExamples(command, ["plot result.json --out figure.svg --x evaluations", "plot result.json --out report.html"]);

  command.action(async (file: string, { out = [], ...choices }: Choices & { out?: string[] }) => {
    const outputs = out.map((path) => outputFor(path));
    for (const path of out) await checkWritable(path, [file]);
    const { result } = openResult(await readJson(file, signal), nameOf(file));
    const render = (output: Output): Promise<Iterable<string>> =>
      output.render(result, taskReport, choices).catch((error) => {
        const isFlag = error instanceof InputError && error.field in choices;
        throw isFlag
          ? new InputError(`--${error.field.replace("xScale", "x-scale")}`, error.reason, { cause: error })
          : error;
      });
    if (out.length === 0) process.stdout.write([...(await render(outputFor(".svg")))].join(""));
    // A refusal comes before the first file is written.
    const contents = await Promise.all(outputs.map(render));
    for (const [index, path] of out.entries()) await writeWhole(path, contents[index]);
  });
}
