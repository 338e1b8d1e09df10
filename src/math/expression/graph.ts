/** Builds formulas in which equal parts are one node. */
import { BINARY, type BinaryName, type Formula, type Node, UNARY } from "./operations.js";

export class Graph {
  readonly nodes: Formula = [];
  private readonly known = new Map<string, number>();

  add(node: Node): number {
    const key =
      "a" in node
        ? `${node.name} ${node.a} ${"b" in node && node.b}`
        : `${node.kind} ${"name" in node ? node.name : node.value}`;
    if (!this.known.has(key)) this.known.set(key, this.nodes.push(node) - 1);
    return this.known.get(key) as number;
  }

  number(value: number): number {
    return this.add({ kind: "number", value });
  }

  variable(name: string): number {
    return this.add({ kind: "variable", name });
  }

  binary(name: BinaryName, a: number, b: number): number {
    return this.add({ kind: "binary", name, a, b });
  }

  constant(at: number): number | undefined {
    const node = this.nodes[at];
    return node.kind === "number" ? node.value : undefined;
  }

  /** Copies a formula in, with its constant parts worked out in f64, and gives the node of its value. */
  include(formula: Formula, variable = (name: string): number => this.variable(name)): number {
    const copies: number[] = [];
    for (const node of formula) {
      if (node.kind === "number") copies.push(this.add(node));
      else if (node.kind === "variable") copies.push(variable(node.name));
      else if (node.kind === "unary") {
        const a = this.constant(copies[node.a]);
        copies.push(a === undefined ? this.add({ ...node, a: copies[node.a] }) : this.number(UNARY[node.name](a)));
      } else {
        const [a, b] = [this.constant(copies[node.a]), this.constant(copies[node.b])];
        if (a !== undefined && b !== undefined) copies.push(this.number(BINARY[node.name](a, b)));
        // As a square, its enclosure is never negative.
        else if (node.name === "multiply" && copies[node.a] === copies[node.b]) {
          copies.push(this.binary("pow", copies[node.a], this.number(2)));
        } else copies.push(this.binary(node.name, copies[node.a], copies[node.b]));
      }
    }
    return copies[copies.length - 1];
  }

  /** The nodes that these need, themselves included, in order. */
  needs(roots: number[]): number[] {
    const needed = new Set(roots);
    for (const at of needed) for (const operand of operandsOf(this.nodes[at])) needed.add(operand);
    return [...needed].sort((a, b) => a - b);
  }

  /** The formula of one node alone. */
  extract(root: number): Formula {
    const needed = this.needs([root]);
    const places = Object.fromEntries(needed.map((at, place) => [at, place]));
    return needed.map((at) => {
      const node = this.nodes[at];
      if (node.kind === "binary") return { ...node, a: places[node.a], b: places[node.b] };
      return node.kind === "unary" ? { ...node, a: places[node.a] } : node;
    });
  }
}

export function operandsOf(node: Node): number[] {
  return node.kind === "binary" ? [node.a, node.b] : node.kind === "unary" ? [node.a] : [];
}
