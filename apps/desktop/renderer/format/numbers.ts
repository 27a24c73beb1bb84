const whole = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const compact = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 3 });
const dollars = new Intl.NumberFormat("en-US", { style: "currency", currency: "USD" });

/** `12,345` */
export function formatCount(count: number): string {
  return whole.format(count);
}

/** `1 call`, `2 calls` */
export function countOf(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** `950`, `12.3k`, `1.2M` */
export function formatTokens(tokens: number): string {
  return compact.format(tokens).replace("K", "k");
}

/** `+1,200`, `−340` */
export function formatChange(count: number): string {
  return `${count < 0 ? "−" : "+"}${formatCount(Math.abs(count))}`;
}

/** `$42.60`. A small cost never reads as free. */
export function formatMoney(cost: number): string {
  return cost > 0 && cost < 0.005 ? "<$0.01" : dollars.format(cost);
}

/** `58%`. Only none reads as 0%, and only all as 100%. */
export function formatShare(part: number, total: number): string {
  const percent = total > 0 ? (100 * part) / total : 0;
  if (percent > 0 && percent < 0.5) return "<1%";
  if (percent >= 99.5 && percent < 100) return ">99%";
  return `${Math.round(percent)}%`;
}
