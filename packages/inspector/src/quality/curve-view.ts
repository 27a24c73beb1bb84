import type { Change } from "@plimsoll/core/config/change";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import type { Figures } from "@plimsoll/core/quality/metrics";
import type { CurvePoint, CurveView, Side } from "../api/quality-views.ts";
import { type Archive, scoreArchive } from "./archive-scores.ts";
import { totalsOf } from "./quality-view.ts";

/** What a fold keeps, and how soon one is made. Each point scales their defaults together. */
const BUDGETS = ["minFoldTokens", "workingSetTokens", "ledgerTokens", "conclusionTokens", "foldTailTokens"] as const;
const SCALES = [0.25, 0.5, 1, 2, 4];

type Budgets = Omit<CurvePoint, "figures" | "isEfficient">;

function budgetsAt(scale: number): Budgets {
  const values = BUDGETS.map((name) => ({ name, value: Math.round(DEFAULT_SETTINGS.context[name] * scale) }));
  return {
    label: scale === 1 ? "Default budgets" : `${scale}× budgets`,
    isCurrent: false,
    set: values.map(({ name, value }) => `context.${name}=${value}`),
    changes: values.map(({ name, value }): Change => ({ kind: "set", path: ["context", name], value })),
  };
}

/** Cost against recall, across budgets. Null if the job was cancelled. */
export async function curveView(archive: Archive, keys: readonly string[] | undefined): Promise<CurveView | null> {
  const budgets = [...SCALES.map(budgetsAt), { label: "Current settings", isCurrent: true, set: [], changes: [] }];
  const sides: Side[] = [{ kind: "recorded" }, ...budgets.map(({ set }): Side => ({ kind: "replay", set }))];
  const scores = await scoreArchive(archive, keys, sides);
  if (!scores) return null;
  const [recorded, ...totals] = totalsOf(scores.scored, sides) as [Figures, ...Figures[]];
  const points = totals.map((figures, index) => ({
    ...(budgets[index] as Budgets),
    figures,
    isEfficient: !totals.some((other) => beats(other, figures)),
  }));
  return { points, recorded, failures: scores.failures };
}

function beats(a: Figures, b: Figures): boolean {
  const saving = b.cost > 0 ? b.cost - a.cost : b.weight - a.weight;
  const gain = a.rates.evidence.part - b.rates.evidence.part;
  return saving >= 0 && gain >= 0 && saving + gain > 0;
}
