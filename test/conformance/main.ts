/**
 * Runs the suite with no test runner; see `npm run bundle` and `npm run test:wgpu`. An argument names a back end, or
 * else is part of the names of the checks to run.
 */
import { devices } from "../../src/index.js";
import { checksFor } from "./index.js";

const found = await devices();
const words = process.argv.slice(2);
const named = found.filter(({ backend }) => words.includes(backend));
const parts = words.filter((word) => !named.some(({ backend }) => backend === word));

for (const { backend, detail } of named.length > 0 ? named : found) {
  console.log(`${backend}: ${detail}`);
  const checks = checksFor(backend).filter(
    ({ name }) => parts.length === 0 || parts.some((part) => name.includes(part)),
  );
  let passed = 0;
  for (const { name, run } of checks) {
    const began = performance.now();
    try {
      await run({ backend });
      passed++;
      console.log(`  ok    ${name} (${Math.round(performance.now() - began)} ms)`);
    } catch (error) {
      console.log(`  FAIL  ${name}\n        ${error.message}`);
    }
  }
  console.log(`${passed} of ${checks.length} passed`);
  if (passed === 0 || passed < checks.length) process.exitCode = 1;
}
