import type { TaskResult } from "../../tasks/registry.js";
import type { Output } from "./output.js";

export const svg: Output = {
  extension: ".svg",
  draws: true,
  render: async (result, _, choices) => [(await import("../../plot/index.js")).toSvg(result as TaskResult, choices)],
};

export const html: Output = {
  extension: ".html",
  draws: true,
  render: async (result, _, choices) => [(await import("../../plot/index.js")).toHtml(result as TaskResult, choices)],
};
