/** Builds the kernels, the workers' scripts, and from those the package in `dist`. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { chmod, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { promisify } from "node:util";
import * as asc from "assemblyscript/asc";
import { build } from "esbuild";
import { BUNDLE } from "./bundle.js";

const ASSEMBLY = "src/backends/cpu/assembly";
const STAMP = "build/kernels.sha256";

async function node(script: string, ...flags: string[]): Promise<void> {
  await promisify(execFile)(process.execPath, [`node_modules/${script}`, ...flags]);
}

/** A decorator on a function is not TypeScript, so the kernels write `@inline` as a comment that the linter can read. */
const withDecorators = (name: string): Promise<string | null> =>
  readFile(name, "utf8").then(
    (source) => source.replaceAll("// @inline", "@inline"),
    () => null,
  );

/**
 * Kernels inline a loop with constant flags, to get a copy for each case. Binaryen would merge the copies again before it
 * sees the constants, and leave one loop that branches on them.
 */
const specialise = {
  afterCompile: (module) => module.runPasses(["precompute-propagate", "vacuum"]),
} as asc.Transform;

async function compile(source: string, outFile: string): Promise<void> {
  const { error } = await asc.main(
    [
      `${ASSEMBLY}/${source}`,
      ...["--outFile", outFile, "--enable", "simd", "--runtime", "stub", "--use", "abort="],
      // For the types of the exports. The loader that comes with them is not used.
      ...["--bindings", "esm"],
      ...["--optimizeLevel", "3", "--shrinkLevel", "0", "--noAssert"],
      ...["--disableWarning", "112", "--disableWarning", "201"],
    ],
    { readFile: withDecorators, transforms: [specialise], stderr: process.stderr },
  );
  if (error) throw error;
}

/** This is most of a build, and npm builds on every install, test and pack. So it is done once for the same sources. */
async function buildKernels(): Promise<void> {
  const sources = (await readdir(ASSEMBLY, { recursive: true })).filter((name) => name.endsWith(".ts")).sort();
  const hash = createHash("sha256").update(asc.version);
  for (const path of ["scripts/build.ts", ...sources.map((name) => `${ASSEMBLY}/${name}`)])
    hash.update(path).update(await readFile(path));
  const digest = hash.digest("hex");
  if (digest === (await readFile(STAMP, "utf8").catch(() => ""))) return;
  await rm(STAMP, { force: true });
  await compile("index.ts", "build/kernels.wasm");
  await compile("f64/index.ts", "build/f64.wasm");
  await writeFile("build/f64.base64", await readFile("build/f64.wasm", "base64"));
  await writeFile(STAMP, digest);
}

async function buildCode(): Promise<void> {
  await build({
    ...BUNDLE,
    entryPoints: { worker: "src/backends/cpu/worker.ts", algebra: "src/math/algebra/worker.ts" },
    outdir: "build",
    format: "iife",
    minify: true,
  });
  // Entry points share their chunks, so that there is one InputError and one pool of workers.
  const library = { ...BUNDLE, packages: "external", splitting: true } as const;
  await Promise.all([
    build({
      ...library,
      platform: "node",
      entryPoints: {
        cli: "src/cli/main.ts",
        "node/index": "src/index.ts",
        "node/plot": "src/plot/index.ts",
        "node/queue": "src/tasks/queue.ts",
      },
      outdir: "dist",
      chunkNames: "node/[name]-[hash]",
    }),
    build({
      ...library,
      platform: "browser",
      entryPoints: { index: "src/index.ts", plot: "src/plot/index.ts" },
      outdir: "dist/browser",
    }),
  ]);
  await chmod("dist/cli.js", 0o755);
}

// The lint step checks the types; here they are only written out.
const writeTypes = (): Promise<void> => node("typescript/bin/tsc", "--project", "tsconfig.types.json", "--noCheck");

await rm("dist", { recursive: true, force: true });
await buildKernels();
await Promise.all([buildCode(), writeTypes()]);
