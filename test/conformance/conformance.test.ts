import { describe, expect, test, vi } from "vitest";
import { Audit } from "../../src/runtime/audit/audit.js";
import { checksFor } from "./index.js";

const watch = vi.spyOn(Audit.prototype, "watch");

describe.each(["reference", "cpu", "webgpu"])("%s", (backend) => {
  for (const { name, run } of checksFor(backend)) {
    test(name, async () => {
      watch.mockClear();
      await run({ backend });
      // On a GPU such a finding is an error, but on the CPU only a warning.
      const doubts = watch.mock.results.flatMap(({ value }) => value.source.audit?.doubts ?? []);
      expect(doubts.filter(({ explained }) => !explained)).toEqual([]);
    });
  }
});
