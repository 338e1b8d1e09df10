/** Bundles the conformance suite with the library as a browser gets it. */
import { build } from "esbuild";
import { BUNDLE } from "./bundle.js";

await build({
  ...BUNDLE,
  entryPoints: { conformance: "test/conformance/main.ts" },
  outdir: "build/deno",
  platform: "browser",
  external: ["node:*"],
});
