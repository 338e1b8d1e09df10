import type { DeviceReport } from "../backends/backend.js";
import { columns, paragraphs } from "../tasks/presentation/text.js";

export function devicesTable(devices: DeviceReport[]): string {
  const status = ({ available, auto }: DeviceReport): string =>
    auto ? "default" : available ? "available" : "missing";
  const rows = devices.map((device) => [device.backend, status(device), device.detail.replace(/\s+/g, " ")]);
  return paragraphs(
    columns([["back end", "status", "device"], ...rows], 3),
    "The default is a real GPU if there is one, else the CPU. --backend picks another.",
  );
}
