/** The subcommands that describe the branch's latest planned call. They read the journal, so they outlast a restart. */

import { CONTENT_KINDS, type ContentKind } from "@plimsoll/core/history/content-kind";
import type { Layout } from "@plimsoll/core/planner/layout";
import { FOLD_CAUSES, type ManifestItem, manifestOf } from "@plimsoll/core/planner/manifest";
import type { CallRecord } from "@plimsoll/core/planner/records";
import { tokensOf } from "@plimsoll/core/tokens/calibration";
import { apportion, sum } from "@plimsoll/core/usage/apportion";
import { counted, percent, whole } from "@plimsoll/core/usage/figures";
import { kindsOf } from "@plimsoll/core/usage/tokens-by-kind";
import { inWords, table } from "@plimsoll/engine/text/printable";
import type { LiveSession } from "../live-session.ts";
import { fillOf } from "./state.ts";
import { facts, type Lines, type Subcommand, shortened } from "./subcommand.ts";

interface Item extends ManifestItem {
  parts: { kind: ContentKind; tokens: number }[];
  tokens: number;
}

interface LastCall {
  record: CallRecord;
  layout: Layout;
  sent: Item[];
  leftOut: Item[];
}

const MOST_ROWS = 20;
const BAR_WIDTH = 24;

/** The items sent are scaled to the call's size, so that every report adds up to the same total. */
export function lastCall(session: LiveSession): LastCall | string {
  const { planner } = session.managed;
  const record = planner.lastCall();
  if (!record) return "No call has been planned on this branch yet.";
  const request = planner.lastRequest();
  if (!request) return "The history has changed since the last call. The next one is planned afresh.";
  const branch = planner.branch();
  if (record.mode === "observer" && branch.compactionAt >= 0) {
    return `Pi chose the last call's content: ${fillOf(record)}. /context open shows it.`;
  }
  const { calibration } = planner.calibration(record.model);
  const sized = (item: ManifestItem): Item => {
    const parts = kindsOf(item.measures).map((kind) => ({
      kind,
      tokens: tokensOf(item.measures[kind] ?? [], calibration),
    }));
    return { ...item, parts, tokens: tokensIn(parts) };
  };
  const manifest = manifestOf(branch, request.layout, record.model, request.length);
  const sent = manifest.sent.map(sized);
  const parts = sent.flatMap((item) => item.parts);
  const scaled = apportion(
    record.reportedTokens || record.estimatedTokens,
    parts.map((part) => part.tokens),
  );
  for (const [index, part] of parts.entries()) part.tokens = scaled[index] ?? 0;
  for (const item of sent) item.tokens = tokensIn(item.parts);
  return { ...request, sent, leftOut: manifest.leftOut.map(sized) };
}

function tokensIn(sized: readonly { tokens: number }[]): number {
  return sum(sized.map((each) => each.tokens));
}

function report(summary: string, describe: (call: LastCall, isAll: boolean) => Lines, usage?: "[all]"): Subcommand {
  return {
    summary,
    usage,
    choices: usage && ["all"],
    run({ session, text }): Lines {
      if (!/^\s*(?:all)?\s*$/.test(text)) throw new Error('The only argument here is "all".');
      const call = lastCall(session);
      return typeof call === "string" ? [call] : describe(call, text.trim() === "all");
    },
  };
}

export const tokens = report("What the last call's tokens went on", ({ record, sent }) => {
  const parts = sent.flatMap((item) => item.parts);
  const total = tokensIn(parts);
  const rows = CONTENT_KINDS.map((kind) => ({ kind, size: tokensIn(parts.filter((part) => part.kind === kind)) }));
  return [
    `The last call was ${fillOf(record)}. The split is estimated.`,
    "",
    table(
      rows.filter(({ size }) => size > 0),
      [
        { heading: "KIND", cell: ({ kind }) => inWords(kind) },
        { heading: "TOKENS", cell: ({ size }) => whole(size), align: "right" },
        { heading: "SHARE", cell: ({ size }) => percent(size, total), align: "right" },
        { heading: "", cell: ({ size }) => "█".repeat(Math.round((BAR_WIDTH * size) / total)) },
      ],
    ),
  ];
});

export const manifest = report("The record of the last call", ({ record, layout, sent, leftOut }) => {
  const { estimatedTokens, reportedTokens, budget } = record;
  const amount = (items: Item[]): string => `${counted(items.length, "item")}, ${whole(tokensIn(items))} tokens`;
  const miss = `${((100 * Math.abs(estimatedTokens - reportedTokens)) / reportedTokens).toFixed(1)}%`;
  const learned = counted(record.calibrationSamples, "call");
  return facts([
    ["Model", `${record.model} (${record.mode})`],
    ["Estimated", `${whole(estimatedTokens)} tokens, calibrated on ${learned}`],
    ["Reported", reportedTokens ? `${whole(reportedTokens)} tokens; the estimate was ${miss} off` : "nothing"],
    ["Limits", `target ${whole(budget.target)}, soft ${whole(budget.soft)}, hard ${whole(budget.hard)}`],
    [
      "Fold",
      layout.fold ? `made at #${layout.fold.length}; ${counted(layout.additions.size, "addition")} since` : "none",
    ],
    ["Kept", amount(sent.filter(({ status }) => status === "kept"))],
    ["Shortened", amount(sent.filter(({ status }) => status === "shortened"))],
    ["Left out", amount(leftOut)],
  ]);
});

export const explain = report("Why the last call held what it did", (call) => [
  ...causeOf(call),
  "",
  reasons([...call.sent, ...call.leftOut]),
]);

function causeOf({ record, layout: { fold } }: LastCall): Lines {
  if (record.mode === "observer") return ["Planning was off, so Pi sent its own context."];
  if (!fold) {
    return [
      "Nothing is folded. A fold comes when it saves more than the lost cache costs,",
      `or above ${whole(record.budget.soft)} tokens.`,
    ];
  }
  const since = record.cause ? "This call was the first to use that fold." : "Since then the request has only grown.";
  return [`Folded at #${fold.length} because ${FOLD_CAUSES[fold.cause]}.`, since];
}

function reasons(items: Item[]): string {
  const statusOf = ({ status }: Item): string => (status === "leftOut" ? "left out" : status);
  const groups = [...Map.groupBy(items, (item) => `${item.status} ${item.reason}`).values()] as [Item, ...Item[]][];
  const order = ["kept", "shortened", "leftOut"];
  groups.sort((a, b) => order.indexOf(a[0].status) - order.indexOf(b[0].status) || tokensIn(b) - tokensIn(a));
  return table(groups, [
    { heading: "", cell: ([first]) => statusOf(first) },
    { heading: "ITEMS", cell: (group) => whole(group.length), align: "right" },
    { heading: "TOKENS", cell: (group) => whole(tokensIn(group)), align: "right" },
    { heading: "WHY", cell: ([first]) => first.reason },
  ]);
}

export const included = report(
  "The items in the last call",
  ({ sent }, isAll) => listing(`The last call held ${counted(sent.length, "item")}`, sent, isAll),
  "[all]",
);

export const excluded = report(
  "The messages that the last call left out",
  ({ leftOut }, isAll) =>
    leftOut.length === 0
      ? ["The last call left nothing out."]
      : listing(`The last call left out ${counted(leftOut.length, "message")}`, leftOut, isAll),
  "[all]",
);

/** Each item takes one line of a narrow terminal, so reasons are numbered and listed below. */
function listing(opening: string, items: Item[], isAll: boolean): Lines {
  const largest = new Set(items.toSorted((a, b) => b.tokens - a.tokens).slice(0, MOST_ROWS));
  const rows = isAll ? items : items.filter((item) => largest.has(item));
  const whys = [...new Set(rows.map(({ reason }) => reason))];
  const some = rows.length < items.length ? ` The ${rows.length} largest (add "all" for the rest):` : "";
  return [
    `${opening}, ${whole(tokensIn(items))} tokens.${some}`,
    "",
    table(rows, [
      { heading: "", cell: ({ handle }) => handle ?? "", align: "right" },
      { heading: "TOKENS", cell: (item) => whole(item.tokens), align: "right" },
      { heading: "WHY", cell: ({ reason }) => `[${whys.indexOf(reason) + 1}]` },
      { heading: "ITEM", cell: ({ label }) => shortened(label, 24) },
    ]),
    "",
    ...whys.map((reason, index) => `[${index + 1}] ${reason}`),
  ];
}
