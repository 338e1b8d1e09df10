/** The page's job as a command line and as code. */
import { isDraft, type Linked } from "../job.js";

/** The file beside the page that holds the package. `scripts/demo.ts` sets it. */
declare const PACKAGE_FILE: string;

const LINE = 48;

/** JSON that breaks only what is too long for one line, and never a list of numbers. */
export function prettyJson(value: unknown, indent = ""): string {
  const flat = oneLine(value);
  const isNumbers = Array.isArray(value) && value.every((item) => typeof item === "number");
  if (typeof value !== "object" || value === null || isNumbers || indent.length + flat.length <= LINE) return flat;
  const inner = `${indent}  `;
  const [open, close] = Array.isArray(value) ? "[]" : "{}";
  const items = itemsOf(value, (item) => prettyJson(item, inner));
  return `${open}\n${inner}${items.join(`,\n${inner}`)}\n${indent}${close}`;
}

function oneLine(value: unknown): string {
  if (Array.isArray(value)) return `[${itemsOf(value, oneLine).join(", ")}]`;
  return isDraft(value) ? `{ ${itemsOf(value, oneLine).join(", ")} }` : JSON.stringify(value);
}

function itemsOf(value: object, write: (item: unknown) => string): string[] {
  if (Array.isArray(value)) return value.map(write);
  const given = Object.entries(value).filter(([, item]) => item !== undefined);
  return given.map(([key, item]) => `${JSON.stringify(key)}: ${write(item)}`);
}

function shellWord(text: string): string {
  return /^[\w:/.-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

export function installCommand(): string {
  return `npm install ${shellWord(new URL(PACKAGE_FILE, location.href).href)}`;
}

/**
 * The shell expands nothing under a quoted delimiter, and no line of JSON can be that delimiter. Without its flag, npx
 * would fetch whatever package has this name if ours is not installed.
 */
export function commandFor({ spec, backend }: Linked): string {
  const flag = backend === "auto" ? "" : ` --backend ${shellWord(backend)}`;
  return `npx --no-install avgcase run -${flag} <<'EOF'\n${prettyJson(spec)}\nEOF`;
}

export function codeFor({ spec, backend }: Linked): string {
  const options = backend === "auto" ? "" : `, { backend: ${JSON.stringify(backend)} }`;
  const imports = 'import { run } from "avgcase";\nimport { toText } from "avgcase/plot";';
  return `${imports}\n\nconst spec = ${prettyJson(spec)};\nconst result = await run(spec${options});\nconsole.log(toText(result));`;
}
