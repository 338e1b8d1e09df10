/** The job in the page's address: `#spec=<URL-encoded JSON>&backend=<name>`. */
import { RACE } from "./examples.js";
import { type Linked, parseSpec } from "./job.js";

/** Throws if the link is damaged. */
export function jobIn(hash: string): Linked {
  const parts = hash.replace(/^#/, "").split(/&(?=\w+=)/);
  function part(key: string): string | undefined {
    const found = parts.find((each) => each.startsWith(`${key}=`));
    // A + is a space to an encoder of forms, and a plus in a link that was typed. Only the latter leaves colons as they are.
    const text = found?.includes(":") ? found : found?.replaceAll("+", " ");
    return text && decodeURIComponent(text.slice(key.length + 1));
  }
  const spec = part("spec");
  return {
    spec: spec === undefined ? RACE : parseSpec(spec),
    backend: (part("backend") ?? "auto") as Linked["backend"],
  };
}

export function hashOf({ spec, backend }: Linked): string {
  const named = backend === "auto" ? "" : `&backend=${encodeURIComponent(backend)}`;
  return `#spec=${encodeURIComponent(JSON.stringify(spec))}${named}`;
}
