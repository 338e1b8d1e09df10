/**
 * The library's messages name the keys of a spec. Here they name the page's controls, and advice that the page cannot
 * follow is left out. Each phrase has a test that gets it from the library.
 */
import type { BackendName } from "avgcase";

export const BACKENDS: Record<BackendName, string> = {
  webgpu: "WebGPU",
  cpu: "CPU workers",
  reference: "f64 reference",
};

export const PHRASES: [RegExp, string][] = [
  [/try \{"name": "[\w-]+", "margin": ([\d.]+)\}/, "set Margin to $1 or more"],
  [/try \{"name": "alternating", "momentum": ([\d.-]+)\}/, "start Your rule from it, and set its momentum to $1"],
  [/plant more with tails/, "raise Planted instances"],
  [/leave tails on auto/, "set Planted instances to automatic"],
  [/tails has no effect/, "Planted instances has no effect"],
  [/set theory to exact/, "tick Exact theory"],
  [/\bbackend "?reference\b"?/, "the f64 reference (under Run on)"],
  [/\bbackend "?cpu\b"?/, "the CPU (under Run on)"],
  [/; tune finds the best parameters/, ", or press Tune"],
  [/use a larger batch, sgd, or tune/, "use a larger batch or sgd, or start Your rule from it and press Tune"],
  [/falling step, or average, lowers it/, "falling step in Your rule, or Average the steps, lowers it"],
  [/in start, the zero vector is "0", with quotes/, "under First values, a direction starts at 0"],
  [/\[low, high\] for each axis, such as \[\[-1, 1\]\]/, "low:high, such as -1:1"],
  [/ and are null\./, " and are left out."],
  [/, or tune the median/, ""],
  [/; fit finds the best method.*/, ""],
  [/a mini-batch needs rows of data: .*/, "it needs rows of data, as in least squares"],
  [/labelNoise/, "Label noise"],
  [
    /, as in start: \{ "(\S+)": "x0" \}, "0" for a direction, or a number/,
    " under First values, as in $1 = x0, or 0 for a direction, or 1",
  ],
  [/ values, but there are (\d+) steps/, " values, but there are $1 steps; start from its method again"],
  [/a file cannot be read by its path in a browser.*/, "a link cannot carry this file; choose it here"],
  [/write CSV or JSON, or sweep fewer values/, "sweep fewer values, or save the numbers"],
  [/--json has/, "the figure has"],
  [/; value\.proved has the wider bounds that it reached/, ""],
  [/ of dist2\b/, " of dist²"],
  [/^must have at least 1 item, got 0$/, "tick at least one"],
];

export function inPageWords(message: string): string {
  return PHRASES.reduce((text, [phrase, words]) => text.replace(phrase, words), message);
}
