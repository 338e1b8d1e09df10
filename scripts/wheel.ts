/** Writes the Python client's wheel to `python/dist`, with the command and the packages that it needs bundled inside. */
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { relative } from "node:path";
import { build, type Metafile, type Plugin } from "esbuild";
import { zipSync } from "fflate";
import writeFileAtomic from "write-file-atomic";
import manifest from "../package.json" with { type: "json" };
import { STANDALONE } from "./bundle.js";

type Files = Record<string, Uint8Array>;

const { name, version, description, engines, optionalDependencies, peerDependencies } = manifest;
const SOURCE = `python/src/${name}`;
const COMMAND = `${name}/command`;
const INFO = `${name}-${version}.dist-info`;
const TAG = "py3-none-any";

/** The packages that users install themselves, and what the source takes from each. */
const OPTIONAL: Record<string, string> = { webgpu: "create", bullmq: "Queue, Worker", ioredis: "Redis" };

/** Node would look for these beside the wheel alone, where nobody runs npm. */
const fromWorkingDirectory: Plugin = {
  name: "optional-packages",
  setup(build): void {
    const filter = new RegExp(`^(${Object.keys(OPTIONAL).join("|")})$`);
    build.onResolve({ filter }, ({ path }) => ({ path, namespace: "optional" }));
    build.onLoad({ filter, namespace: "optional" }, ({ path }) => {
      const wanted = `${path}@${Object({ ...optionalDependencies, ...peerDependencies })[path]}`;
      return {
        resolveDir: ".",
        contents: `
          import { importInstalled } from "./src/cli/client/installed.ts";
          export const { ${OPTIONAL[path]} } = await importInstalled("${path}", "${wanted}");`,
      };
    });
  },
};

/** Of every package that has code in the bundle. */
async function licences({ outputs }: Metafile): Promise<Files> {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const notices: string[] = [];
  for (const folder of [...folders].sort()) {
    const own = JSON.parse(await readFile(`${folder}/package.json`, "utf8"));
    const files = (await readdir(folder)).filter((file) => /^(licen[cs]e|copying|notice)/i.test(file));
    const texts = await Promise.all(files.map((file) => readFile(`${folder}/${file}`, "utf8")));
    const author = own.author ? `, by ${own.author.name ?? own.author}` : "";
    notices.push([`== ${own.name} ${own.version} (${own.license})${author}`, ...texts].join("\n\n"));
  }
  return {
    [`${INFO}/licenses/LICENSE`]: await readFile("LICENSE"),
    [`${INFO}/licenses/BUNDLED`]: Buffer.from(notices.join("\n\n")),
  };
}

async function command(): Promise<Files> {
  const { outputFiles, metafile } = await build({
    ...STANDALONE,
    entryPoints: { cli: "src/cli/main.ts", client: "src/cli/client/main.ts" },
    outdir: COMMAND,
    splitting: true,
    // The main file of jsonc-parser loads its parts in a way that no bundler can follow.
    mainFields: ["module", "main"],
    plugins: [fromWorkingDirectory, ...(STANDALONE.plugins ?? [])],
    write: false,
    metafile: true,
  });
  return {
    ...Object.fromEntries(
      outputFiles.map(({ path, contents }) => [relative(".", path).replaceAll("\\", "/"), contents]),
    ),
    [`${COMMAND}/package.json`]: Buffer.from(JSON.stringify({ type: "module", version, engines })),
    ...(await licences(metafile)),
  };
}

async function client(): Promise<Files> {
  const names = (await readdir(SOURCE)).filter((file) => /\.(py|typed)$/.test(file));
  return Object.fromEntries(
    await Promise.all(names.map(async (file) => [`${name}/${file}`, await readFile(`${SOURCE}/${file}`)])),
  );
}

const METADATA = `Metadata-Version: 2.1
Name: ${name}
Version: ${version}
Summary: ${description}
License: ${manifest.license}
Classifier: Typing :: Typed
Requires-Python: >=3.10
Requires-External: node (${engines.node})
Requires-Dist: numpy>=1.24
Provides-Extra: pandas
Requires-Dist: pandas>=1.5; extra == "pandas"
Provides-Extra: plot
Requires-Dist: matplotlib>=3.6; extra == "plot"
Description-Content-Type: text/markdown

${await readFile("docs/python.md", "utf8")}`;

const WHEEL = `Wheel-Version: 1.0\nGenerator: ${name}\nRoot-Is-Purelib: true\nTag: ${TAG}\n`;

/** The list by which pip checks the files, and later removes them. */
function recordOf(files: Files): Uint8Array {
  const lines = Object.entries(files).map(
    ([path, bytes]) => `${path},sha256=${createHash("sha256").update(bytes).digest("base64url")},${bytes.length}\n`,
  );
  return Buffer.from(`${lines.join("")}${INFO}/RECORD,,\n`);
}

const files = {
  ...(await client()),
  ...(await command()),
  [`${INFO}/METADATA`]: Buffer.from(METADATA),
  [`${INFO}/WHEEL`]: Buffer.from(WHEEL),
};
// With a fixed date, the same source gives the same bytes.
const wheel = zipSync({ ...files, [`${INFO}/RECORD`]: recordOf(files) }, { mtime: "2000-01-01T12:00" });
const path = `python/dist/${name}-${version}-${TAG}.whl`;
await rm("python/dist", { recursive: true, force: true });
await mkdir("python/dist");
await writeFileAtomic(path, Buffer.from(wheel));
console.log(path);
