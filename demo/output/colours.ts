/** Keeps each method's colour while others come and go. */
import { type Draft, entryOf, listOf, taskOf, textOf } from "../job.js";

/** Those of the library's palette. Later series repeat them, with other markers. */
const DISTINCT = 8;

export class Colours {
  /** For each task, the label that holds each colour. */
  private readonly holders = new Map<string, string[]>();
  private wanted: string[] = [];

  /** @param spec With the methods that sit out. */
  reserve(spec: Draft): void {
    this.wanted = [];
    this.orderFor(spec);
  }

  /** A new label takes an unused colour, or else that of one that has left. */
  orderFor(spec: Draft): string[] {
    const order = this.holders.get(taskOf(spec)) ?? [];
    this.holders.set(taskOf(spec), order);
    const labels = listOf(spec.methods ?? spec.learners)
      .map(entryOf)
      .map(({ label, name }) => textOf(label ?? name));
    this.wanted = [...new Set([...this.wanted, ...labels])];
    for (const label of labels.filter((each) => !order.includes(each))) {
      const free = order.length < DISTINCT ? -1 : order.findIndex((holder) => !this.wanted.includes(holder));
      order[free < 0 ? order.length : free] = label;
    }
    return [...order];
  }
}
