/** The arithmetic that a formula may use, on numbers. */

export const UNARY = {
  negate: (a: number): number => -a,
  abs: Math.abs,
  sign: Math.sign,
  floor: Math.floor,
  ceil: Math.ceil,
  sqrt: Math.sqrt,
  exp: Math.exp,
  log: Math.log,
  sin: Math.sin,
  cos: Math.cos,
  tan: Math.tan,
  atan: Math.atan,
  tanh: Math.tanh,
};

export const BINARY = {
  add: (a: number, b: number): number => a + b,
  subtract: (a: number, b: number): number => a - b,
  multiply: (a: number, b: number): number => a * b,
  divide: (a: number, b: number): number => a / b,
  pow: Math.pow,
  min: (a: number, b: number): number => Math.min(a, b),
  max: (a: number, b: number): number => Math.max(a, b),
};

export type UnaryName = keyof typeof UNARY;
export type BinaryName = keyof typeof BINARY;

export type Node =
  | { kind: "number"; value: number }
  | { kind: "variable"; name: string }
  | { kind: "unary"; name: UnaryName; a: number }
  | { kind: "binary"; name: BinaryName; a: number; b: number };

/** A parsed formula, flat so that no walk over it recurses. Operands are earlier nodes; the last is the value. */
export type Formula = Node[];

export function evaluate(formula: Formula, variables: Record<string, number>): number {
  const values: number[] = [];
  for (const node of formula) {
    if (node.kind === "number") values.push(node.value);
    else if (node.kind === "variable") values.push(variables[node.name]);
    else if (node.kind === "unary") values.push(UNARY[node.name](values[node.a]));
    else values.push(BINARY[node.name](values[node.a], values[node.b]));
  }
  return values[values.length - 1];
}
