/** Bundles the conformance suite and the benchmark for a host that has only Node and, for a GPU, the `webgpu` package. */
import { cp } from "node:fs/promises";
import { build } from "esbuild";
import { STANDALONE } from "./bundle.js";

const [folder = "build/host"] = process.argv.slice(2);

await build({
  ...STANDALONE,
  entryPoints: {
    conformance: "test/conformance/main.ts",
    bench: "bench/main.ts",
    "peers/jax-js": "bench/peers/jax-js.ts",
  },
  outdir: folder,
  outExtension: { ".js": ".mjs" },
  external: ["webgpu"],
});
await cp("bench/peers", `${folder}/peers`, { recursive: true, filter: (path) => !path.endsWith(".ts") });
