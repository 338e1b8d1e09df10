/** Encloses a player's expected loss against a mixed strategy, over a box of that player's own points. */
import { operandsOf } from "../../math/expression/graph.js";
import { above, add, below, exactly, type Interval, multiply, ONE, ZERO } from "../../math/expression/interval.js";
import { type Enclosure, Tape } from "../../math/expression/interval-tape.js";
import type { Box } from "../../math/online/actions.js";
import type { Strategy } from "./result.js";
import { FIXED, MIXED, type Separated } from "./separate.js";

/** A player's points: a box, or the ball of this radius around 0 within it. */
export interface Region {
  /** The variable of each axis. */
  names: string[];
  box: Box;
  radius?: number;
}

/** A part that does not separate, and so is worked out at each point of the support. */
interface Entangled {
  part: number;
  nodes: number[];
  /** The fixed nodes that it reads. */
  inputs: number[];
  /** Points that give the same inputs are one case. */
  cases: Map<string, { weight: Interval; inputs: Interval[] }>;
}

export class Expectation {
  /** Operations in one call of `over`. */
  readonly cost: number;
  private readonly tape: Tape;
  private readonly freeNodes: number[];
  private readonly separate: { part: number; weight: Interval }[] = [];
  private readonly entangled: Entangled[] = [];

  constructor({ graph, levels, terms }: Separated, own: Region, opponent: Region, { points, weights }: Strategy) {
    const tape = new Tape(graph.nodes, own.names);
    const needed = graph.needs(terms.flatMap(({ coefficient, part }) => [coefficient, part]));
    const fixedNodes = needed.filter((at) => levels[at] <= FIXED);
    this.tape = tape;
    this.freeNodes = needed.filter((at) => levels[at] > FIXED && levels[at] !== MIXED);

    const collectors = terms.map(({ part }) => {
      if (levels[part] !== MIXED) return this.collectSeparate(part);
      const nodes = graph.needs([part]).filter((at) => levels[at] === MIXED);
      const inputs = [...new Set(nodes.flatMap((at) => operandsOf(graph.nodes[at])))].filter(
        (at) => levels[at] === FIXED,
      );
      return this.collectEntangled({ part, nodes, inputs, cases: new Map() });
    });
    for (const [index, point] of points.entries()) {
      tape.place(opponent.names, point.map(exactly));
      tape.run(fixedNodes, false);
      // A weight is a rounded share of the plays. The true shares add up to 1.
      const weight = points.length === 1 ? ONE : { lo: below(weights[index]), hi: above(weights[index]) };
      for (const [at, collect] of collectors.entries()) collect(multiply(weight, tape.values[terms[at].coefficient]));
    }
    this.cost = this.entangled.reduce(
      (sum, { nodes, cases }) => sum + (nodes.length + 1) * cases.size,
      this.freeNodes.length + terms.length,
    );
  }

  over(box: Interval[], withSlopes: boolean): Enclosure {
    const { tape } = this;
    const sum = { value: ZERO, slopes: withSlopes ? box.map(() => ZERO) : [] };
    tape.place(tape.axes, box);
    tape.run(this.freeNodes, withSlopes);
    for (const { part, weight } of this.separate) tape.accumulate(sum, weight, part);
    for (const { part, nodes, inputs, cases } of this.entangled) {
      for (const each of cases.values()) {
        for (let k = 0; k < inputs.length; k++) tape.values[inputs[k]] = each.inputs[k];
        tape.run(nodes, withSlopes);
        tape.accumulate(sum, each.weight, part);
      }
    }
    return sum;
  }

  private collectSeparate(part: number): (weight: Interval) => void {
    const term = { part, weight: ZERO };
    this.separate.push(term);
    return (weight): void => {
      term.weight = add(term.weight, weight);
    };
  }

  private collectEntangled(term: Entangled): (weight: Interval) => void {
    this.entangled.push(term);
    return (weight): void => {
      const inputs = term.inputs.map((at) => this.tape.values[at]);
      const key = inputs.map(({ lo, hi }) => `${lo} ${hi}`).join();
      term.cases.set(key, { inputs, weight: add(term.cases.get(key)?.weight ?? ZERO, weight) });
    };
  }
}
