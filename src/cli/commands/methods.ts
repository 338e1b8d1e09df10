/** `avgcase methods [method] [kind]`. */

import type { Command } from "commander";
import { InputError } from "../../base/errors.js";
import { formatNumber } from "../../base/format.js";
import { check } from "../../base/spec/check.js";
import { jsonText } from "../../io/json-text.js";
import { withReading } from "../../io/reading.js";
import { resolvePaths } from "../../io/spec-file.js";
import type { MethodObject, MethodSpec } from "../../math/linear/methods/index.js";
import { asObject, methodSchema } from "../../math/linear/methods/index.js";
import type { Context } from "../../math/linear/methods/method.js";
import { printedRule, type TypedRule } from "../../math/linear/methods/printed.js";
import { problemSchema } from "../../math/linear/problems/index.js";
import { asRule, contextFor, listMethods } from "../../tasks/catalogue.js";
import { estimateSchema } from "../../tasks/estimate/spec.js";
import { problemLine } from "../../tasks/presentation/report.js";
import { paragraphs, wrap } from "../../tasks/presentation/text.js";
import type { Fields } from "../flags.js";
import { addFlags, readFlags } from "../flags.js";
import { addExamples } from "../help.js";
import { addProblemFlags, readProblem } from "../problem-flags.js";
import { choicesOf } from "../schema.js";
import { textWidth } from "../terminal.js";
import { flagValue } from "../values.js";

/** Parameters depend on the problem, so one is needed even for a list. */
const USUAL = { rows: 64, cols: 128 };
const STEPS: Fields = [["steps", estimateSchema.shape.steps]];

export function addMethodsCommand(program: Command, signal: AbortSignal): void {
  const command = program
    .command("methods")
    .description("list the methods, each as a rule to copy and change")
    .argument("[method]", "a name, or JSON with parameters: print only this one, as JSON for --rule")
    .argument("[kind]", "the kind of problem to tune for; by default a 64 × 128 game")
    .option("--json", "print the list as JSON");
  addFlags(command, STEPS, "Options:");
  addProblemFlags(command);
  addExamples(command, [
    "methods",
    "methods extragradient",
    "methods average-case disk --dim 100 --center 2 --radius 1",
  ]);

  command.action(async () => {
    const isKind = choicesOf(problemSchema).some(({ name }) => name === command.args[0]);
    const [named, kind] = isKind ? [undefined, ...command.args] : command.args;
    const given = await readProblem(command, kind ?? "bilinear", signal);
    const input = {
      problem: kind ? given : { ...USUAL, ...given },
      ...(await readFlags(command, STEPS, signal)),
    };
    const spec = check(estimateSchema, resolvePaths(input));
    if (named) {
      const method = await flagValue([named], methodSchema, "method", signal);
      process.stdout.write(jsonText(await asRule(method as MethodSpec, spec, { signal })));
      return;
    }
    const { entries } = await withReading({ signal }, async (reading) => {
      const context = await contextFor(spec, reading);
      return {
        entries: listMethods().map(({ name, summary }) => ({ name, summary, rule: ruleIfAny(name, context) })),
        warnings: [],
      };
    });
    process.stdout.write(command.opts().json ? jsonText(entries) : listText(entries, problemLine(spec.problem)));
  });
}

/** Some methods need parameters, and some another problem. */
function ruleIfAny(name: MethodObject["name"], context: Context): TypedRule | undefined {
  try {
    return printedRule(asObject(name), context);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

function listText(entries: { name: string; summary: string; rule?: TypedRule }[], problem: string): string {
  function shown(value: unknown): string {
    if (Array.isArray(value)) return `[${value.slice(0, 3).map(shown).join(", ")}${value.length > 3 ? ", …" : ""}]`;
    if (Object(value).cycle) return `${shown(Object(value).cycle)} in turn`;
    return typeof value === "number" ? formatNumber(value, 4) : String(value);
  }
  const settings = (heading: string, values: object = {}): string[] => {
    const pairs = Object.entries(values).map(([name, value]) => `${name} = ${shown(value)}`);
    return pairs.length > 0 ? [`${heading}: ${pairs.join(", ")}`] : [];
  };
  const width = textWidth();
  const blocks = entries.map(({ name, summary, rule }) => {
    const lines = rule
      ? [...settings("parameters", rule.parameters), ...settings("start", rule.start), ...[rule.update].flat()]
      : [];
    return [wrap(`${name}: ${summary}`, width, "  "), ...lines.map((line) => `    ${line}`)].join("\n");
  });
  return paragraphs(
    wrap(`The parameters are for ${problem}. H(x) is AᵀF(x).`, width),
    ...blocks,
    wrap("To change one, save it with avgcase methods polyak > mine.json, and run it with --rule @mine.json.", width),
  );
}
