/** A plot that follows the width of its place and the colour scheme. */
import type { TaskResult } from "avgcase";
import { type PlotChoices, plot } from "avgcase/plot";
import { element } from "../dom.js";
import { failureOf } from "../job.js";
import { inPageWords } from "../wording.js";

const DARK = matchMedia("(prefers-color-scheme: dark)");
/** In a narrower place the picture is scaled down. */
const NARROWEST = 280;

export class Figure {
  private readonly canvas = element("div", { className: "canvas" });
  private readonly caption = element("figcaption");
  private shown?: { result: TaskResult; choices: PlotChoices };
  private width = 0;

  constructor(private readonly root: HTMLElement) {
    root.append(this.canvas, this.caption);
    DARK.addEventListener("change", () => this.draw());
    new ResizeObserver(() => {
      if (this.canvas.clientWidth !== this.width) requestAnimationFrame(() => this.draw());
    }).observe(this.canvas);
  }

  show(result: TaskResult, choices: PlotChoices = {}, caption = ""): void {
    this.clear(caption);
    this.shown = { result, choices };
    this.root.hidden = false;
    this.draw();
  }

  /** Keeps the picture, faded, until the next one comes. */
  fade(): void {
    this.root.classList.add("stale");
  }

  /** Keeps its place, and says why that is empty. */
  wait(note: string): void {
    this.clear(note);
    this.root.ariaBusy = "true";
  }

  /** @param note Why there is no picture. Without one, the figure takes no room. */
  clear(note = "", ...more: Node[]): void {
    this.shown = undefined;
    this.canvas.replaceChildren();
    this.caption.replaceChildren(note, ...more);
    this.root.hidden = !note;
    this.root.ariaBusy = null;
    this.root.classList.remove("stale");
  }

  /** At the size and in the colours of a file. Nothing if there is no picture of the present job. */
  forSaving(): SVGSVGElement | undefined {
    return this.shown && !this.root.classList.contains("stale")
      ? plot(this.shown.result, this.shown.choices)
      : undefined;
  }

  get isBusy(): boolean {
    return this.root.ariaBusy === "true";
  }

  get note(): string {
    return this.caption.firstChild?.textContent ?? "";
  }

  private draw(): void {
    if (!this.shown) return;
    const { result, choices } = this.shown;
    this.width = this.canvas.clientWidth;
    try {
      const theme = DARK.matches ? "dark" : "light";
      this.canvas.replaceChildren(plot(result, { ...choices, width: Math.max(NARROWEST, this.width), theme }));
    } catch (error) {
      this.clear(`No figure: ${inPageWords(failureOf(error).reason)}.`);
    }
  }
}
