/** Reads the README and the pages of the manual. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./cli.js";

/** @param path From the root of the repository. */
export const page = (path: string): string => readFileSync(join(ROOT, path), "utf8");

export const FENCED = /^```(\w*)\n(.*?)^```/gms;

export const blocks = (path: string, language: string): string[] =>
  [...page(path).matchAll(FENCED)].filter((match) => match[1] === language).map((match) => match[2]);
