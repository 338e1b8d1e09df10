/** Gives each term of a traced step a numbered vector, and puts the step's calls and sums in order. */

import type { Instruction } from "./routine.js";
import { PRODUCT } from "./routine.js";
import type { Scalars } from "./scalars.js";
import type { Call, Sum } from "./trace.js";

export interface Arranged {
  instructions: Instruction[];
  /** Scalars, in the order in which the sums take them. */
  weights: number[];
}

export interface Needs {
  calls: Call[];
  /** The vector that holds each term at the beginning. */
  holders: Map<number, number>;
  /** What each carried vector is to hold at the end. */
  results: Map<number, Sum>;
  /** The first vector that is not carried. */
  firstSpare: number;
}

export function arrange({ calls, holders: given, results, firstSpare }: Needs, scalars: Scalars): Arranged {
  const arranged: Arranged = { instructions: [], weights: [] };
  const holders = new Map(given);
  const holderOf = (term: number): number => holders.get(term) as number;
  /** The vector that already holds a sum, if there is one. */
  function holding(sum: Sum): number | undefined {
    const [[term, weight] = [0, 0]] = sum;
    return sum.size === 1 && scalars.is(weight, 1) ? holderOf(term) : undefined;
  }
  const waiting = calls.filter(({ term }) => !holders.has(term));
  const unwritten = new Map([...results].filter(([vector, sum]) => holding(sum) !== vector));
  const isRead = (vector: number, sums: Sum[]): boolean =>
    sums.some((sum) => [...sum.keys()].some((term) => holders.get(term) === vector));
  function spare(besides: number[]): number {
    const later = [...waiting.map(({ argument }) => argument), ...unwritten.values()];
    let vector = PRODUCT;
    while (besides.includes(vector) || isRead(vector, later)) vector = Math.max(vector + 1, firstSpare);
    for (const [term, holder] of holders) if (holder === vector) holders.delete(term);
    return vector;
  }
  function write(into: number, sum: Sum): number {
    arranged.instructions.push({ terms: [...sum.keys()].map(holderOf), into });
    arranged.weights.push(...sum.values());
    return into;
  }

  while (waiting.length > 0) {
    const [{ operator, argument, term }] = waiting;
    const from = holding(argument) ?? write(spare([]), argument);
    waiting.shift();
    const into = spare([from]);
    arranged.instructions.push({ operator, from, into });
    holders.set(term, into);
  }
  // All results are of the old values. Where they wait for each other, one is put aside.
  const aside = new Map<number, number>();
  while (unwritten.size > 0) {
    const others = (vector: number): Sum[] => [...unwritten].flatMap(([other, sum]) => (other === vector ? [] : sum));
    const free = [...unwritten].find(([vector]) => !isRead(vector, others(vector)));
    const [[vector, sum]] = free ? [free] : unwritten;
    if (free) write(vector, sum);
    else aside.set(vector, write(spare([...aside.values()]), sum));
    unwritten.delete(vector);
  }
  for (const [into, from] of aside) {
    arranged.instructions.push({ terms: [from], into });
    arranged.weights.push(scalars.constant(1));
  }
  return arranged;
}
