/** Numbers and lists as they appear in messages and tables. */

export function formatCount(count: number): string {
  // Not toLocaleString: loading the locale data takes longer than a small run.
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatNumber(value: number | null | undefined, digits = 3): string {
  if (value === null || value === undefined) return "–";
  if (value === 0) return "0";
  const magnitude = Math.abs(value);
  if (magnitude < 1e-3 || magnitude >= 10 ** digits - 0.5) return value.toExponential(digits - 1).replace("e+", "e");
  return value.toPrecision(digits);
}

export function formatShare(share: number): string {
  return share === 0 ? "0 %" : `${Number((100 * share).toPrecision(share > 0.995 ? 5 : 2))} %`;
}

/** A share, which may be too small to read as a percentage. */
export function formatChance(chance: number): string {
  return chance > 0 && chance < 1e-4 ? chance.toExponential(0) : formatShare(chance);
}

/** Whether a chance rests on so few instances, about 16, that even its first digit is in doubt. */
export function isRough(chance: number, stderr: number): boolean {
  return stderr > chance / 4;
}

export function formatList(items: readonly string[], conjunction = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

/** A user's value, short enough to quote. */
export function formatValue(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
  if (Array.isArray(value)) return "a list";
  if (typeof value === "function") return "a function";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

/** Control characters, line separators, and the marks that reorder a line. */
const UNPRINTABLE = /[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/** Spells out control characters as JSON does. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
