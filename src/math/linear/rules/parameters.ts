/** The scalars that a rule is given: t, T, L, mu and its parameters. */

import type { Rule } from "./rule.js";
import type { Scalars } from "./scalars.js";
import type { Place } from "./syntax.js";
import { checkName, parseCoefficient, refuse } from "./syntax.js";
import { Trace } from "./trace.js";

export interface Surroundings {
  steps: number;
  L: number;
  mu: number;
  /** The method's place in the spec, and where its parameters are. */
  field: string;
  parametersField: string;
}

export class Parameters {
  readonly names: string[];
  /** The formulas among them, for saying which one has no value. */
  readonly formulas: { scalar: number; place: Place }[] = [];
  private readonly known: Map<string, number>;
  private readonly lists: { scalar: number; values: number[] }[] = [];
  private readonly underWay = new Set<string>();

  constructor(
    private readonly rule: Rule,
    private readonly scalars: Scalars,
    private readonly around: Surroundings,
  ) {
    const { steps, L, mu } = around;
    const inputs = ["t", ...(rule.computed?.names ?? [])].map((name): [string, number] => [name, scalars.input()]);
    const constants = Object.entries({ T: steps, L, mu }).map(([name, value]): [string, number] => [
      name,
      scalars.constant(value),
    ]);
    this.known = new Map([...inputs, ...constants]);
    this.names = [...Object.keys(rule.parameters ?? {}), ...(rule.computed?.names ?? [])];
    for (const name of this.names) {
      checkName(name, this.placeOf(name));
      if (name === "x") refuse(this.placeOf(name), "x is the point, and cannot be a parameter");
      this.get(name);
    }
  }

  /** Undefined for any other name. */
  get(name: string): number | undefined {
    if (!this.known.has(name) && this.names.includes(name)) this.known.set(name, this.define(name));
    return this.known.get(name);
  }

  /** Sets the inputs for step t. */
  moveTo(t: number): void {
    const { values } = this.scalars;
    values[this.known.get("t") as number] = t;
    for (const list of this.lists) values[list.scalar] = list.values[(t - 1) % list.values.length];
    const { names = [], at } = this.rule.computed ?? {};
    const computed = Object(at?.(t));
    for (const name of names) values[this.known.get(name) as number] = computed[name] ?? 0;
  }

  private placeOf(name: string): Place {
    return { field: `${this.around.parametersField}.${name}`, text: "" };
  }

  private define(name: string): number {
    const { scalars, around } = this;
    const [given = 0, place] = [this.rule.parameters?.[name], this.placeOf(name)];
    if (typeof given === "number") return scalars.constant(given);
    if (typeof given !== "string") {
      if (Array.isArray(given) && given.length < around.steps)
        refuse(place, `has ${given.length} values, but there are ${around.steps} steps`);
      const scalar = scalars.input();
      this.lists.push({ scalar, values: Array.isArray(given) ? given : given.cycle });
      return scalar;
    }
    if (this.underWay.has(name)) refuse(place, "is defined through itself");
    this.underWay.add(name);
    const formula = parseCoefficient(
      given,
      this.names.filter((other) => other !== name),
      place.field,
    );
    const outer = (other: string): number => this.get(other) as number;
    const scalar = new Trace({ scalars, outer, call: () => new Map(), assigned(): void {} }).valueOf(
      formula,
      place,
    ) as number;
    this.formulas.push({ scalar, place });
    return scalar;
  }
}
