/** Builds the kernels, the workers' scripts, and from those the package in `dist`. */
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { chmod, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { basename, resolve } from "node:path";
import { promisify } from "node:util";
import * as asc from "assemblyscript/asc";
import { build, type Plugin } from "esbuild";
import { BUNDLE } from "./bundle.js";

const ASSEMBLY = "src/backends/cpu/assembly";
const STAMP = "build/kernels.sha256";

async function node(script: string, ...flags: string[]): Promise<void> {
  await promisify(execFile)(process.execPath, [`node_modules/${script}`, ...flags]);
}

/** A loop with a fixed count, after the mark. Its block ends at the first brace that is indented as the loop is. */
const MARKED_LOOP = /^( *)\/\/ @unroll\n\1for \(let (\w+): usize = 0; \2 < (\d+); \2\+\+\) (\{\n[\s\S]*?\n\1\})$/gm;

/**
 * The kernels write two hints as comments, so that they stay TypeScript for the linter. `@inline` is a decorator.
 * `@unroll` repeats a loop's block with its counter as a constant, which neither Binaryen nor V8 would do.
 */
function withHints(source: string): string {
  const unrolled = source.replaceAll(MARKED_LOOP, (_, _indent, counter: string, count: string, block: string) =>
    Array.from({ length: Number(count) }, (_, turn) => `{ const ${counter}: usize = ${turn}; ${block} }`).join("\n"),
  );
  if (unrolled.includes("// @unroll")) throw new Error(`a loop after @unroll does not match ${MARKED_LOOP}`);
  return unrolled.replaceAll("// @inline", "@inline");
}

const readKernel = (name: string): Promise<string | null> => readFile(name, "utf8").then(withHints, () => null);

/**
 * Kernels inline a loop with constant flags, to get a copy for each case. Binaryen would merge the copies again before it
 * sees the constants, and leave one loop that branches on them.
 */
const specialise = {
  afterCompile: (module) => module.runPasses(["precompute-propagate", "vacuum"]),
} as asc.Transform;

async function compile(source: string, outFile: string, features = "simd"): Promise<void> {
  const { error } = await asc.main(
    [
      `${ASSEMBLY}/${source}`,
      ...["--outFile", outFile, "--enable", features, "--runtime", "stub", "--use", "abort="],
      // For the types of the exports. The loader that comes with them is not used.
      ...["--bindings", "esm"],
      ...["--optimizeLevel", "3", "--shrinkLevel", "0", "--noAssert"],
      ...["--disableWarning", "112", "--disableWarning", "201"],
    ],
    { readFile: readKernel, transforms: [specialise], stderr: process.stderr },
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
  await compile("index.ts", "build/kernels-fused.wasm", "simd,relaxed-simd");
  await compile("direct/index.ts", "build/direct.wasm");
  await compile("direct/index.ts", "build/direct-fused.wasm", "simd,relaxed-simd");
  await compile("f64/index.ts", "build/f64.wasm");
  await writeFile("build/f64.base64", await readFile("build/f64.wasm", "base64"));
  await writeFile(STAMP, digest);
}

/** Gives a worker script the build whose multiply-adds are fused. */
const fusedKernels: Plugin = {
  name: "fused-kernels",
  setup: (build) =>
    build.onResolve({ filter: /\/(kernels|direct)\.wasm$/ }, ({ path }) => ({
      path: resolve(`build/${basename(path, ".wasm")}-fused.wasm`),
    })),
};

async function buildCode(): Promise<void> {
  const script = { ...BUNDLE, outdir: "build", format: "iife", minify: true } as const;
  const [worker, direct] = ["src/backends/cpu/worker.ts", "src/backends/cpu/direct/worker.ts"];
  await Promise.all([
    build({ ...script, entryPoints: { worker, "worker-direct": direct, algebra: "src/math/algebra/worker.ts" } }),
    build({
      ...script,
      entryPoints: { "worker-fused": worker, "worker-direct-fused": direct },
      plugins: [fusedKernels, ...(BUNDLE.plugins ?? [])],
    }),
  ]);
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
