import { basename } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const SLOWEST = ["queue", "conformance", "package", "demo-faults", "tails", "demo-gains", "demo", "audit", "webgpu"];

/** A slow file that starts last leaves the other cores idle, and on a fresh checkout Vitest goes by size alone. */
class SlowestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      SLOWEST.indexOf(basename(moduleId, ".test.ts")) + 1 || SLOWEST.length + 1;
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  // Dawn cannot be loaded in more than one thread of a process.
  test: {
    include: ["test/**/*.test.ts"],
    pool: "forks",
    maxWorkers: "100%",
    sequence: { sequencer: SlowestFirst },
    testTimeout: 120_000,
    hookTimeout: 300_000,
  },
});
