import { printable } from "../base/format.js";
import type { Shard } from "../runtime/saving/shards.js";
import { type Report, runLine, warningLines } from "../tasks/presentation/report.js";
import { counted, paragraphs, wrap } from "../tasks/presentation/text.js";

export const shardReport: Report<Shard> = {
  table(part: Shard, width: number): string {
    const { shard, run } = part;
    const done = `Shard ${shard.index} of ${shard.count} is done, with ${counted(run.instances, "instance")}.`;
    return paragraphs(
      printable(runLine(part)),
      wrap(`${done} avgcase merge joins all the shards.`, width),
      warningLines(part, width),
    );
  },
  records: () => [],
};
