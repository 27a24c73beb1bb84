import type { SectionKind } from "../fold/fold.ts";
import { toolCallsOf } from "../history/message.ts";
import type { ManifestItem } from "../planner/manifest.ts";
import { type Calibration, tokensOf } from "../tokens/calibration.ts";
import { type Measure, measureBlock, measureText, sumOfKinds } from "../tokens/measure.ts";
import { apportion, sum } from "../usage/apportion.ts";
import { CORE_SECTION } from "./sections.ts";

export const SHARES = ["core", "growth", "memory", "hints", "tools", "remainder"] as const;

export type Share = (typeof SHARES)[number];

const OF_SECTION: Partial<Record<SectionKind, Share>> = {
  habit: "growth",
  pin: "memory",
  memory: "memory",
  frame: "hints",
};

/** One call's items, sorted into whole numbers of tokens that add up to its `total`. */
export function sharesOf(
  items: readonly ManifestItem[],
  total: number,
  calibration: Calibration,
  ownTools: ReadonlySet<string>,
): Record<Share, number> {
  const estimates = { core: 0, growth: 0, memory: 0, hints: 0, tools: 0, remainder: 0 };
  for (const [share, measure] of items.flatMap((item) => ownParts(item, ownTools))) {
    estimates[share] += tokensOf(measure, calibration);
  }
  const whole = sum(items.map(({ measures }) => tokensOf(sumOfKinds(measures), calibration)));
  estimates.remainder = Math.max(0, whole - sum(Object.values(estimates)));
  const scaled = apportion(
    total,
    SHARES.map((share) => estimates[share]),
  );
  for (const [index, share] of SHARES.entries()) estimates[share] = scaled[index] ?? 0;
  return estimates;
}

function ownParts({ section, message, measures }: ManifestItem, ownTools: ReadonlySet<string>): [Share, Measure][] {
  const isOwn = ({ name }: { name: string }): boolean => ownTools.has(name);
  const share = section && OF_SECTION[section];
  if (share) return [[share, sumOfKinds(measures)]];
  if (message.role === "toolResult") return ownTools.has(message.toolName) ? [["tools", sumOfKinds(measures)]] : [];
  if (message.role !== "system") {
    return toolCallsOf(message)
      .filter(isOwn)
      .map((call) => ["tools", measureBlock(call)]);
  }
  const tools = message.toolsAdded.filter(isOwn).map((tool) => JSON.stringify(tool));
  return [
    ["core", measureText(message.sections[CORE_SECTION] ?? "")],
    ["tools", measureText(tools.join())],
  ];
}
