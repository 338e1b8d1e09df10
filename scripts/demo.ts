/** Builds the static site from the built package, as any user's app would. It goes to `demo/dist`, or to the folder that is named. */
import { mkdir, rm } from "node:fs/promises";
import { build } from "esbuild";
import { packInto } from "./pack.js";

const [named] = process.argv.slice(2);
const outdir = named ?? "demo/dist";
if (!named) await rm(outdir, { recursive: true, force: true });
await mkdir(outdir, { recursive: true });
// The site offers the package that it runs, so that its command and its code work as they are shown.
const packageFile = await packInto(outdir);
await build({
  entryPoints: ["demo/index.html", "demo/icon.svg", "demo/style.css", "demo/main.ts", "demo/work/worker.ts"],
  outdir,
  entryNames: "[name]",
  loader: { ".html": "copy", ".svg": "copy" },
  define: { PACKAGE_FILE: JSON.stringify(packageFile) },
  // Zod otherwise tries whether it may compile code, which Firefox reports as a breach of the page's policy. Calling its
  // `config` would come too late, since the shared chunks run first.
  banner: { js: "globalThis.__zod_globalConfig??={jitless:true};" },
  bundle: true,
  splitting: true,
  minify: true,
  format: "esm",
  target: "es2022",
  // Without the paths of tsconfig.json, `avgcase` resolves through the package's exports.
  tsconfigRaw: {},
  logLevel: "warning",
  // These imports only fix the order of the package's chunks.
  logOverride: { "ignored-bare-import": "silent" },
});
