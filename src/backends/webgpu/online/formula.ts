/** Writes the WGSL that reads losses. Only names from this file and whole numbers reach the text; the rest is data. */
import type { BinaryName, UnaryName } from "../../../math/expression/operations.js";
import type { Instruction, Losses, LossProgram } from "../../../math/online/job.js";

/** The functions are in shaders/online/operations.wgsl. */
const UNARY_TEXT: Record<UnaryName, (a: string) => string> = {
  negate: (a) => `-${a}`,
  abs: (a) => `abs(${a})`,
  sign: (a) => `signOf(${a})`,
  floor: (a) => `floor(${a})`,
  ceil: (a) => `ceil(${a})`,
  sqrt: (a) => `sqrtOf(${a})`,
  exp: (a) => `expOf(${a})`,
  log: (a) => `logOf(${a})`,
  sin: (a) => `onCircle(${a}).y`,
  cos: (a) => `onCircle(${a}).x`,
  tan: (a) => `tanOf(${a})`,
  atan: (a) => `atanOf(${a})`,
  tanh: (a) => `tanhOf(${a})`,
};

const BINARY_TEXT: Record<BinaryName, (a: string, b: string) => string> = {
  add: (a, b) => `${a} + ${b}`,
  subtract: (a, b) => `${a} - ${b}`,
  multiply: (a, b) => `${a} * ${b}`,
  divide: (a, b) => `${a} / ${b}`,
  pow: (a, b) => `powOf(${a}, ${b})`,
  min: (a, b) => `minOf(${a}, ${b})`,
  max: (a, b) => `maxOf(${a}, ${b})`,
};

const DRAW_STREAMS = { normal: "NORMAL_DRAWS_STREAM", uniform: "UNIFORM_DRAWS_STREAM" } as const;

export function numbersOf({ instructions }: LossProgram): number[] {
  return instructions.flatMap((instruction) => (instruction.kind === "number" ? [instruction.value] : []));
}

/** Defines `open${name}(row)` and `read${name}(action)`, on a buffer that `packLosses` fills. */
export function lossesSource(name: string, binding: number, losses: Losses, count: number): string {
  const data = `data${name}`;
  const buffer = `@group(0) @binding(${binding}) var<storage> ${data}: array<f32>;`;
  if (losses.kind === "program") return `${buffer}\n${formulaSource(name, data, losses, count)}`;
  return `${buffer}
var<private> rowAt${name}: u32;
fn open${name}(row: u32) { rowAt${name} = (row - params.firstRow) * ${count}u; }
fn read${name}(action: u32) -> f32 { return ${data}[rowAt${name} + action]; }`;
}

/** The same two functions, for losses that are all zero. */
export function zerosSource(name: string): string {
  return `fn open${name}(row: u32) {}\nfn read${name}(action: u32) -> f32 { return 0.0; }`;
}

/** What does not depend on the action is worked out once, when the row is opened. */
function formulaSource(name: string, data: string, program: LossProgram, count: number): string {
  const { instructions, columns, rows } = program;
  const columnsAt = numbersOf(program).length;
  const rowsAt = columnsAt + columns.length * count;
  const drawn: Record<keyof typeof DRAW_STREAMS, number[]> = { normal: [], uniform: [] };
  const variable = (at: number): string => `v${at}${name}`;
  let numbers = 0;

  function expression(instruction: Instruction): string {
    switch (instruction.kind) {
      case "number":
        return `${data}[${numbers++}u]`;
      case "column":
        return `${data}[${columnsAt + instruction.index * count}u + action]`;
      case "row":
        return `${data}[${rowsAt + instruction.index}u + (row - params.firstRow) * ${rows.length}u]`;
      case "unary":
        return UNARY_TEXT[instruction.name](variable(instruction.a));
      case "binary": {
        const [a, b] = [variable(instruction.a), instructions[instruction.b]];
        const squares = instruction.name === "pow" && b.kind === "number" && b.value === 2;
        return squares ? `${a} * ${a}` : BINARY_TEXT[instruction.name](a, variable(instruction.b));
      }
      default:
        return `${instruction.kind}s[${drawn[instruction.kind].push(instruction.index) - 1}]`;
    }
  }

  const varies: boolean[] = [];
  const [declared, opening, reading]: string[][] = [[], [], []];
  for (const [at, step] of instructions.entries()) {
    varies[at] = step.kind === "column" || ("a" in step && varies[step.a]) || ("b" in step && varies[step.b]);
    if (varies[at]) reading.push(`let ${variable(at)} = ${expression(step)};`);
    else {
      declared.push(`var<private> ${variable(at)}: f32;`);
      opening.push(`${variable(at)} = ${expression(step)};`);
    }
  }
  return `${declared.join("\n")}
fn open${name}(row: u32) {
_ = &${data};
${drawsSource("normal", drawn.normal)}
${drawsSource("uniform", drawn.uniform)}
${opening.join("\n")}
}
fn read${name}(action: u32) -> f32 {
${reading.join("\n")}
return ${variable(instructions.length - 1)};
}`;
}

/** A loop, since a copy of the generator for each draw would be slow to compile. */
function drawsSource(kind: keyof typeof DRAW_STREAMS, indices: number[]): string {
  if (indices.length === 0) return "";
  return `var ${kind}s: array<f32, ${indices.length}>;
for (var i = 0u; i < ${indices.length}u; i++) {
${kind}s[i] = ${kind}Draw(${DRAW_STREAMS[kind]}, array(${indices.map((index) => `${index}u`).join(", ")})[i], row);
}`;
}
