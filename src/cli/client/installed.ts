/** How the command in the wheel finds the packages that it does not hold. `scripts/wheel.ts` routes their imports here. */
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

/**
 * Looks from the working directory upwards, in NODE_PATH, and from the wheel's own folder upwards.
 * @param wanted The name with its versions, as npm takes it.
 */
export async function importInstalled(name: string, wanted: string): Promise<unknown> {
  let path: string;
  try {
    path = createRequire(import.meta.url).resolve(name, { paths: [process.cwd(), import.meta.dirname] });
  } catch (cause) {
    const advice = `run npm install "${wanted}" in the working directory, or in any folder above it`;
    throw Object.assign(new Error(`it is not installed; ${advice}`, { cause }), { code: Object(cause).code });
  }
  return import(pathToFileURL(path).href);
}
