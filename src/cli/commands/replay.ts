/** `avgcase replay <file> --instance N`. */
import type { Command } from "commander";
import { readSpec } from "../../io/spec-file.js";
import type { Options } from "../../runtime/options.js";
import type { EstimateSpec } from "../../tasks/estimate/spec.js";
import { type ReplayResult, replay } from "../../tasks/replay/replay.js";
import { replayReport } from "../../tasks/replay/report.js";
import { addExamples } from "../help.js";
import { addRunFlags, perform } from "../perform.js";
import { numberOrText } from "../values.js";

export function addReplayCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("replay")
    .description("show one instance of an estimate: its matrix, start and curves")
    .argument("<file>", "a JSON spec or result; - reads standard input")
    .requiredOption(
      "--instance <number>",
      "which instance, from 0; a result names each method's worstInstance",
      numberOrText,
    );
  addRunFlags(command);
  addExamples(command, ["replay spec.json --instance 7 --json"]);

  command.action(async (file: string, { instance }: { instance: number }) => {
    const spec = (await readSpec(file, signal)) as EstimateSpec;
    const compute = (options: Options): Promise<ReplayResult> => replay(spec, instance, options);
    await perform(command, { compute, report: replayReport, inputs: [file] }, signal);
  });
}
