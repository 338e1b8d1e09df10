export function formatCount(count: number): string {
  return Math.round(count).toLocaleString("en-US");
}

/** To two digits. */
export function formatRoughly(value: number): string {
  return value.toLocaleString("en-US", { maximumSignificantDigits: 2 });
}

/** To one digit. */
export function formatDuration(seconds: number): string {
  const units = { years: 31_557_600, days: 86_400, hours: 3600, minutes: 60 };
  const [unit, length] = Object.entries(units).find(([, each]) => seconds >= 2 * each) ?? ["seconds", 1];
  return `${formatCount(Number((seconds / length).toPrecision(1)))} ${unit}`;
}
