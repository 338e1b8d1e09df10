import { printable } from "../base/format.js";

/** Indented JSON with each curve on one line. It is safe to print: control characters are escapes. */
export function jsonText(value: unknown): string {
  return `${layOut(value, "")}\n`;
}

function isNested(value: unknown): value is object {
  return typeof value === "object" && value !== null;
}

function layOut(value: unknown, indent: string): string {
  if (!isNested(value) || !Object.values(value).some(isNested)) return printable(JSON.stringify(value));
  const inner = `${indent}  `;
  if (Array.isArray(value)) return `[\n${value.map((item) => inner + layOut(item, inner)).join(",\n")}\n${indent}]`;
  const entries = Object.entries(value).filter(([, item]) => item !== undefined);
  return `{\n${entries.map(([key, item]) => `${inner}${layOut(key, "")}: ${layOut(item, inner)}`).join(",\n")}\n${indent}}`;
}
