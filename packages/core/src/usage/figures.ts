/** Numbers as sentences show them. Always in one locale, so that output is the same everywhere. */

/** `12,345` */
export function whole(count: number): string {
  return Math.round(count).toLocaleString("en-US");
}

/** `1 call`, `2 calls` */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${whole(count)} ${count === 1 ? noun : plural}`;
}

/** Made when first needed. It is slow to make, and a report has thousands of prices. */
let currency: Intl.NumberFormat | undefined;

export function dollars(cost: number): string {
  if (cost > 0 && cost < 0.005) return "under $0.01";
  currency ??= new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });
  return currency.format(cost);
}

/** The cost of so many calls or tokens. A model with no prices is not free. */
export function costText(cost: number, used: number): string {
  if (cost > 0) return dollars(cost);
  return used > 0 ? "not priced" : "not measured";
}

/** Rounding never turns some into none, or most into all. */
export function percent(part: number, total: number): string {
  const rounded = total > 0 ? Math.round((100 * part) / total) : 0;
  if (rounded === 0 && part > 0) return "under 1%";
  return rounded === 100 && part < total ? "over 99%" : `${rounded}%`;
}

export function duration(milliseconds: number): string {
  const minutes = Math.max(0, milliseconds) / 60_000;
  if (minutes < 1.5) return counted(Math.round(minutes * 60), "second");
  if (minutes < 90) return counted(Math.round(minutes), "minute");
  return minutes < 48 * 60 ? counted(Math.round(minutes / 60), "hour") : counted(Math.round(minutes / 1440), "day");
}
