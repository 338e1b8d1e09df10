/** The esbuild settings that every bundle of the source needs. */
import { readFile } from "node:fs/promises";
import { resolve } from "node:path";
import type { BuildOptions, Plugin } from "esbuild";

/** These are a quarter of the shaders, once compressed. A comment after code may be a mark for `pipelines.ts`. */
const COMMENT_LINE = /^ *\/\/.*\n/gm;

/** `import text from "./file?raw"`, as Vitest reads it. */
const rawText: Plugin = {
  name: "raw-text",
  setup(build): void {
    build.onResolve({ filter: /\?raw$/ }, ({ path, resolveDir }) => ({
      path: resolve(resolveDir, path.slice(0, -"?raw".length)),
      suffix: "?raw",
    }));
    build.onLoad({ filter: /./ }, async ({ path, suffix }) => {
      if (suffix !== "?raw") return undefined;
      const text = await readFile(path, "utf8");
      return { contents: path.endsWith(".wgsl") ? text.replace(COMMENT_LINE, "") : text, loader: "text" };
    });
  },
};

export const BUNDLE: BuildOptions = {
  bundle: true,
  format: "esm",
  target: "es2022",
  loader: { ".wasm": "binary" },
  plugins: [rawText],
  logLevel: "warning",
};
