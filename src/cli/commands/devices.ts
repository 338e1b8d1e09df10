/** `avgcase devices`. */
import type { Command } from "commander";
import { devices } from "../../backends/choose.js";
import { jsonText } from "../../io/json-text.js";
import { devicesTable } from "../devices-table.js";

export function addDevicesCommand(program: Command): void {
  program
    .command("devices")
    .description("list the back ends on this machine, and why one is missing")
    .option("--json", "print the list as JSON")
    .action(async ({ json }: { json?: boolean }) => {
      const found = await devices();
      process.stdout.write(json ? jsonText(found) : devicesTable(found));
    });
}
