import { savingOf } from "@plimsoll/core/planner/account";
import type { CallRecord } from "@plimsoll/core/planner/records";

/** The footer's text after a call: how full the window was, and what planning has saved of the input cost. */
export function statusLine({ mode, budget, reportedTokens, estimatedTokens, layout, account }: CallRecord): string {
  const tokens = reportedTokens || estimatedTokens;
  const thousands = (count: number): string => `${Math.round(count / 1000)}k`;
  const fill = `⦵ ${thousands(tokens)}/${thousands(budget.window)} ${Math.round((100 * tokens) / budget.window)}%`;
  if (mode === "observer") return `${fill} · observing`;
  const saving = Math.round(100 * savingOf(account));
  return layout === null ? fill : `${fill} · ${saving > 0 ? `saved ${saving}%` : "folded"}`;
}
