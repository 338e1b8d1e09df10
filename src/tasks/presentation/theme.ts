/** Colours after Okabe and Ito's palette for colour-blind readers. Each series also has a marker, for greyscale. */
import type { DotOptions } from "@observablehq/plot";

export interface Theme {
  paper: string;
  ink: string;
  muted: string;
  grid: string;
  colours: string[];
  /** The greys of the lowest and the highest value. */
  shades: [number, number];
}

export const THEMES: Record<"light" | "dark", Theme> = {
  light: {
    paper: "#ffffff",
    ink: "#1a1a1a",
    muted: "#595959",
    grid: "#e8e8e8",
    colours: ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#333333", "#56b4e9", "#882255"],
    shades: [246, 140],
  },
  dark: {
    paper: "#14171c",
    ink: "#e8eaed",
    muted: "#a8aeb7",
    grid: "#2a2f37",
    colours: ["#56b4e9", "#f0803c", "#2cc79a", "#e095bf", "#f0e442", "#d9d9d9", "#7f8cff", "#c79a2e"],
    shades: [34, 130],
  },
};

const SYMBOLS = ["circle", "square", "triangle", "diamond2"] as const;

export interface Look {
  colour: string;
  marker: DotOptions;
}

/** No two of the first 64 are alike. */
export function lookOf({ colours, paper }: Theme, index: number): Look {
  const colour = colours[index % colours.length];
  const shape = (index + Math.floor(index / colours.length)) % (2 * SYMBOLS.length);
  const fill = shape < SYMBOLS.length ? colour : paper;
  return { colour, marker: { symbol: SYMBOLS[shape % SYMBOLS.length], r: 3, fill, stroke: colour, strokeWidth: 1.2 } };
}

export const SHADES = 10;

export function shadeOf({ shades: [low, high] }: Theme, level: number): string {
  const grey = Math.round(low + ((high - low) * level) / (SHADES - 1));
  return `rgb(${grey},${grey},${grey})`;
}

export const STROKES = {
  solid: { strokeWidth: 1.7 },
  dotted: { strokeWidth: 1.4, strokeDasharray: "0.1 3.2" },
  dashed: { strokeWidth: 1.2, strokeDasharray: "6 4", strokeLinecap: "butt" },
  // Wide and pale, so that it shows on both sides of a line that agrees with it.
  broad: { strokeWidth: 6, strokeOpacity: 0.3, strokeDasharray: "6 4", strokeLinecap: "butt" },
  dashDotted: { strokeWidth: 1.2, strokeDasharray: "8 3 2 3", strokeLinecap: "butt" },
  guide: { strokeWidth: 0.8 },
};

export type Stroke = keyof typeof STROKES;
