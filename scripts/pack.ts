/** Packs the package that is already built. */
import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";

/** @returns The name of the file that it writes in `folder`. */
export async function packInto(folder: string): Promise<string> {
  const manifest = JSON.parse(await readFile("package.json", "utf8"));
  // npm runs `prepare` even under --ignore-scripts, which would build dist/ again under whoever is using it.
  delete manifest.scripts.prepare;
  const copy = await mkdtemp(join(tmpdir(), "avgcase-"));
  try {
    for (const path of [...manifest.files, "README.md", "LICENSE"])
      await cp(path, join(copy, path), { recursive: true });
    await writeFile(join(copy, "package.json"), JSON.stringify(manifest, null, 2));
    const flags = ["--json", "--pack-destination", resolve(folder)];
    const { stdout } = await promisify(execFile)("npm", ["pack", ...flags], {
      cwd: copy,
      shell: process.platform === "win32",
    });
    return JSON.parse(stdout)[0].filename;
  } finally {
    await rm(copy, { recursive: true });
  }
}
