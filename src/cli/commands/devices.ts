/** `avgcase devices`. */
import type { Command } from "commander";
import type { DeviceReport } from "../../backends/backend.js";
import { devices } from "../../backends/choose.js";
import { jsonText } from "../../io/json-text.js";
import { columns, paragraphs } from "../../tasks/presentation/text.js";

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

function devicesTable(devices: DeviceReport[]): string {
  const status = ({ available, auto }: DeviceReport): string =>
    auto ? "default" : available ? "available" : "missing";
  const rows = devices.map((device) => [device.backend, status(device), device.detail.replace(/\s+/g, " ")]);
  return paragraphs(
    columns([["back end", "status", "device"], ...rows], 3),
    "The default is a real GPU if there is one, else the CPU, which also takes short jobs.\n--backend picks another.",
  );
}
