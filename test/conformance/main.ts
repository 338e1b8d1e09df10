/** Runs the suite with no test runner, on the back ends named as arguments; see `npm run bundle`. */
import { devices } from "../../src/index.js";
import { checksFor } from "./index.js";

const named = process.argv.slice(2);
for (const { backend, detail } of await devices()) {
  if (named.length > 0 && !named.includes(backend)) continue;
  console.log(`${backend}: ${detail}`);
  for (const { name, run } of checksFor(backend)) {
    try {
      await run({ backend });
      console.log(`  ok    ${name}`);
    } catch (error) {
      console.log(`  FAIL  ${name}\n        ${error.message}`);
      process.exitCode = 1;
    }
  }
}
