import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import { chromium } from "playwright-core";
import { hasFusedMultiplyAdd } from "../../src/backends/cpu/fused.js";

/** With these, an older Node fuses its multiply-adds as Chromium does, and so gives the same bits. */
export const LIKE_CHROMIUM = hasFusedMultiplyAdd() ? [] : ["--experimental-wasm-relaxed-simd"];
for (const flag of LIKE_CHROMIUM) setFlagsFromString(flag);

const pathOf = (program) => execFileSync("which", [program], { encoding: "utf8" }).trim();

/**
 * Opens a page in Firefox, with no remote control: Playwright drives only its own build, and under WebDriver BiDi a
 * worker that starts another hangs about one time in ten. So the page must report by itself.
 * @returns What closes the browser.
 */
export function openInFirefox(url, profile) {
  mkdirSync(profile);
  // A new profile would otherwise call on Mozilla's hosts.
  writeFileSync(join(profile, "user.js"), 'user_pref("network.dns.disabled", true);\n');
  const flags = ["--headless", "--no-remote", "--profile", profile, url];
  const firefox = spawn(process.env.FIREFOX ?? pathOf("firefox"), flags, { stdio: "ignore" });
  const ended = once(firefox, "exit");
  return async () => {
    firefox.kill();
    await ended;
  };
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
