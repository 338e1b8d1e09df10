/** Packs the built package, and installs it outside the checkout. */
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { packInto } from "../../scripts/pack.js";
import { launch } from "./cli.js";

export async function succeed(cwd: string, program: string, ...args: string[]): Promise<string> {
  const { status, stdout, stderr } = await launch(program, args, { cwd });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** Gives the path of the tarball. */
export async function pack(scratch: string): Promise<string> {
  return join(scratch, await packInto(scratch));
}

export async function installInto(project: string, ...args: string[]): Promise<string> {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "private": true, "type": "module" }');
  await succeed(project, "npm", "install", "--prefer-offline", "--no-audit", "--no-fund", ...args);
  return project;
}
