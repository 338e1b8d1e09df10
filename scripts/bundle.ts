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

/** `import bytes from "./kernels.wasm"`, with a letter for each half of a byte. Gzip makes that a seventh smaller than base64. */
const wasmBytes: Plugin = {
  name: "wasm-bytes",
  setup(build): void {
    build.onLoad({ filter: /\.wasm$/ }, async ({ path }) => {
      const letters = Array.from(await readFile(path), (byte) =>
        String.fromCharCode(64 + (byte >> 4), 64 + (byte & 15)),
      );
      const contents = `
        const text = ${JSON.stringify(letters.join(""))};
        const bytes = new Uint8Array(text.length / 2);
        for (let at = 0; at < bytes.length; at++) bytes[at] = (text.charCodeAt(2 * at) << 4) | (text.charCodeAt(2 * at + 1) & 15);
        export default bytes;`;
      return { contents };
    });
  },
};

export const BUNDLE: BuildOptions = {
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [rawText, wasmBytes],
  logLevel: "warning",
};

/** For a Node program that holds its npm packages too. */
export const STANDALONE: BuildOptions = {
  ...BUNDLE,
  platform: "node",
  // Bundled CommonJS packages still ask for Node's own modules, and their own name, this way.
  define: { __filename: "import.meta.url" },
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
};
