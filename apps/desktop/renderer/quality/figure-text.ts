import type { Figures, Rate } from "@plimsoll/core/quality/metrics";
import { formatMoney } from "../format/numbers.ts";

/** As a report writes it: `97.3%`, and never all or nothing unless it is. */
export function formatRate({ value }: Rate): string {
  if (value === null) return "not measured";
  const percent = 100 * value;
  if (percent === 0 || percent === 100) return `${percent}%`;
  return `${(percent > 100 ? percent : Math.min(99.9, Math.max(0.1, percent))).toFixed(1)}%`;
}

/** A model with no prices is not free. */
export function formatCost({ calls, cost }: Pick<Figures, "calls" | "cost">): string {
  if (cost > 0) return formatMoney(cost);
  return calls > 0 ? "not priced" : "not measured";
}
