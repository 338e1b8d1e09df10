/** The built demo, served from a folder, and what a visitor does with it. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { run } from "../../src/index.js";
import { assertClose } from "../conformance/check.js";
import { launchChromium, serve } from "./browser.js";
import { ROOT } from "./cli.js";
import { succeed } from "./package.js";

const FOLDER = "some/folder/";
export const SMALL = {
  problem: { kind: "bilinear", rows: 16, cols: 32 },
  methods: ["polyak"],
  instances: 64,
  steps: 10,
};
export const ENDLESS = { ...SMALL, instances: 1e12 };
export const GAME = { task: "equilibrium", payoff: "x^2 + y - 2*x*y^2", x: [[-1, 1]], y: [[-1, 1]] };
export const PATIENCE = { timeout: 60_000 };

let site: Awaited<ReturnType<typeof serve>>;
let browser: Awaited<ReturnType<typeof launchChromium>>;
export let page: Awaited<ReturnType<typeof browser.newPage>>;
/** Where every job runs, unless its link says. */
let backend = "";
/** Uncaught errors, breaches of the page's policy, and requests beyond the site's folder. */
let faults: string[] = [];
export const served = new Map<string, Buffer>();

/** @param folder Each test file builds its own copy, since they run side by side. */
export function withDemo(folder?: string) {
  beforeAll(async () => {
    await succeed(ROOT, process.execPath, "--import", "tsx", "scripts/demo.ts", ...(folder ? [folder] : []));
    site = await serve((path) => {
      const bytes = readFileSync(join(folder ?? join(ROOT, "demo/dist"), path.slice(FOLDER.length)));
      served.set(path.slice(FOLDER.length + 1), bytes);
      return bytes;
    });
  });
  afterAll(() => site.close());
  afterEach(async () => {
    await page?.close();
    const found = faults;
    faults = [];
    expect(found).toEqual([]);
  });
}

/** `auto` passes over a software adapter, so with WebGPU the links ask for it. */
export function inChromium(webgpu) {
  beforeAll(async () => {
    browser = await launchChromium({ webgpu });
    backend = webgpu ? "&backend=webgpu" : "";
  });
  afterAll(() => browser.close());
}

const address = () => site.url + FOLDER;
export const hashOf = (spec, more = backend) => `#spec=${encodeURIComponent(JSON.stringify(spec))}${more}`;

/** @param link A spec, or what follows the page's address. */
export async function open(link, options = {}) {
  await page?.close();
  page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
  page.setDefaultTimeout(PATIENCE.timeout);
  page.on("pageerror", ({ message }) => faults.push(message));
  page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
  page.on("request", (request) => {
    const url = request.url();
    if (!url.startsWith(address()) && !url.startsWith(`blob:${site.url}`)) faults.push(url);
  });
  await page.goto(address() + (typeof link === "string" ? link : hashOf(link)));
}

/** Resolves once the page has seen the new address. */
export const goTo = (link) =>
  page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener("hashchange", () => resolve(), { once: true });
        location.hash = hash;
      }),
    typeof link === "string" ? link : hashOf(link),
  );

/** Playwright's own would take the page's rewriting of its address for the move. */
export const goBack = () =>
  page.evaluate(
    () =>
      new Promise((resolve) => {
        addEventListener("popstate", () => resolve(), { once: true });
        history.back();
      }),
  );

export const text = (selector) => page.locator(selector).textContent();
export const field = (label) => page.getByLabel(label, { exact: true });
export const press = (name) => page.getByRole("button", { name, exact: true }).click();
const beside = (label, selector) =>
  page
    .locator(".control", { has: field(label) })
    .last()
    .locator(`> ${selector}`)
    .textContent();
export const errorBeside = (label) => beside(label, ".error");
export const hintBeside = (label) => beside(label, ".hint");
export const valueBeside = (label) => beside(label, ".value");
export const linkedSpec = () => JSON.parse(decodeURIComponent(page.url().match(/#spec=([^&]*)/)[1]));
export const warnings = () => page.locator("#warnings li").allTextContents();
export const tableRows = () =>
  page.locator("#table tr").evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent)));

/** Moves a slider by the keyboard, up from its lowest stop, until it shows the value. */
export async function slide(label, value) {
  await field(label).press("Home");
  for (let presses = 0; (await valueBeside(label)) !== value; presses++) {
    expect(presses, `${label} has a stop at ${value}`).toBeLessThan(30);
    await page.keyboard.press("ArrowRight");
  }
}

export async function typeSpec(typed) {
  if (!(await field("Spec").isVisible())) await page.click("text=Edit the whole spec");
  await field("Spec").fill(typeof typed === "string" ? typed : JSON.stringify(typed));
}

/** Every file has the same date. @param content Text, or the sides of a matrix to make up. */
export const drop = (name, content) =>
  page.evaluate(
    ([name, content]) => {
      const [rows, cols] = content;
      const entry = (i, j) => (i === j ? 2 : Math.sin((i + 1) * (j + 1) ** 2) / Math.sqrt(cols)).toFixed(4);
      const row = (_, i) => `${Array.from({ length: cols }, (_, j) => entry(i, j))}\n`;
      const parts = typeof content === "string" ? [content] : Array.from({ length: rows }, row);
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File(parts, name, { lastModified: 0 }));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    },
    [name, content],
  );

/** Resolves once the page has read the file, and taken it for its problem. */
export async function dropMatrix(name, rows, cols) {
  await drop(name, [rows, cols]);
  await expect.poll(() => hintBeside("Your matrix"), PATIENCE).toContain(`${name}: ${rows} × ${cols}`);
}

export async function settles(status) {
  const result = page.locator('[data-status]:not([data-status="running"])');
  expect(await result.getAttribute("data-status"), await text(".status")).toBe(status);
}

export async function saved(format) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(`Save ${format}`)]);
  return readFileSync(await download.path(), "utf8");
}

export async function shownResult() {
  await settles("done");
  return JSON.parse(await saved("JSON"));
}

/** Whether all of it is in the window, with nothing over its middle. */
export const isInView = (locator) =>
  locator.evaluate((node) => {
    const { top, bottom, left, right } = node.getBoundingClientRect();
    const found = document.elementFromPoint((left + right) / 2, (top + bottom) / 2);
    return top >= 0 && bottom <= innerHeight && node.contains(found);
  });

/** Sums differ by the order of their terms, and engines in the last bit of `exp` and `log`. */
export function expectSameNumbers(actual, expected, path = "result") {
  if (typeof expected === "number") return assertClose(actual, expected, 1e-9, path);
  if (typeof expected !== "object" || expected === null) return expect(actual, path).toBe(expected);
  expect(Object.keys(actual).sort(), path).toEqual(Object.keys(expected).sort());
  for (const key of Object.keys(expected)) {
    // Equal values have a standard error of pure rounding.
    if (!["seconds", "device", "stderr"].includes(key)) expectSameNumbers(actual[key], expected[key], `${path}.${key}`);
  }
}

export const inNode = async (spec) => JSON.parse(JSON.stringify(await run(spec, { backend: "cpu" })));

export function expectLightLoad() {
  const gzipped = [...served.values()].reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  expect(gzipped, "what the first screen loads").toBeLessThan(400_000);
}
