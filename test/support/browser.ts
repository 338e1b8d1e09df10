import { execFileSync } from "node:child_process";
import { createServer } from "node:http";
import { setFlagsFromString } from "node:v8";
import { chromium } from "playwright-core";
import { launch } from "puppeteer-core";
import { hasFusedMultiplyAdd } from "../../src/backends/cpu/fused.js";

/** With these, an older Node fuses its multiply-adds as Chromium does, and so gives the same bits. */
export const LIKE_CHROMIUM = hasFusedMultiplyAdd() ? [] : ["--experimental-wasm-relaxed-simd"];
for (const flag of LIKE_CHROMIUM) setFlagsFromString(flag);

const pathOf = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

/** Playwright drives only its own build of Firefox, and Puppeteer the one that people have. */
export function launchFirefox() {
  return launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? pathOf("firefox") });
}

/** Headless Chromium has an adapter, SwiftShader, only when it is asked to. */
export function launchChromium({ webgpu }) {
  const executablePath = process.env.CHROMIUM ?? pathOf("chromium");
  return chromium.launch({ executablePath, args: webgpu ? ["--enable-unsafe-webgpu"] : [] });
}

const TYPES = { html: "text/html", js: "text/javascript", css: "text/css", svg: "image/svg+xml" };

/** Serves on loopback, which counts as a secure context. `read` gives a path's content, or throws. */
export async function serve(read) {
  const server = createServer(async ({ url }, response) => {
    const path = new URL(url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    try {
      const content = await read(path);
      response.writeHead(200, { "content-type": TYPES[path.split(".").at(-1)] ?? "text/plain" }).end(content);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}
