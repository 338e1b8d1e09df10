/** No page of the manual is lost, and no link leads nowhere. */
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { FENCED, page } from "../support/manual.js";

const PAGES = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

const proseOf = (path) => page(path).replace(FENCED, "");
const linksIn = (prose) => [...prose.replace(/`.*?`/g, "").matchAll(/\]\(([^)]*)\)/g)].map(([, target]) => target);

/** As GitHub makes them from the headings. */
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{Nd} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

test("the README's table lists every page once", () => {
  const [, table] = page("README.md").split("\n## Docs\n");
  expect(linksIn(table).sort()).toEqual(PAGES.sort());
});

test.each(["README.md", ...PAGES])("the links in %s resolve", (path) => {
  const isBroken = (link) => {
    const [file, anchor] = link.split("#");
    const target = file ? join(dirname(path), file) : path;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  };
  const relative = linksIn(proseOf(path)).filter((link) => !/^https?:/.test(link));
  expect(relative.filter(isBroken)).toEqual([]);
});
