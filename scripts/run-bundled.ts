/** Runs a script that imports the source, whose shaders and kernels only a bundler can load. */
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { BUNDLE } from "./bundle.js";

const [script] = process.argv.splice(2, 1);
const outfile = "build/script.mjs";
await build({ ...BUNDLE, platform: "node", packages: "external", entryPoints: [script], outfile });
await import(pathToFileURL(outfile).href);
