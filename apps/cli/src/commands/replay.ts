import { costText, counted, percent, whole } from "@plimsoll/core/usage/figures";
import { printable, table } from "@plimsoll/engine/text/printable";
import type { InputTotals, ReplayView, Trial } from "@plimsoll/inspector/api/replay-views";
import { replayView } from "@plimsoll/inspector/replay/replay-view";
import { replayOf } from "@plimsoll/inspector/replay/session-replay";
import { agentDir } from "@plimsoll/pi/locations";
import { analyseSession } from "../analyse-session.ts";
import { printResult } from "../terminal.ts";

/** A call that failed before the provider took it is in no total. */
function sizeOf(
  field: "recordedTokens" | "stockTokens" | "tokens" | "cacheReadTokens",
): (call: ReplayView["calls"][number]) => string {
  return (call) => (call.stockTokens > 0 ? whole(call[field]) : "-");
}

function describeReplay({ calls, recorded, stock, planned, budget, assumptions, headline }: ReplayView): string {
  if (!budget) return headline;
  const list = table(calls, [
    { heading: "CALL", cell: ({ number }) => String(number), align: "right" },
    { heading: "RECORDED", cell: sizeOf("recordedTokens"), align: "right" },
    { heading: "PI ALONE", cell: sizeOf("stockTokens"), align: "right" },
    { heading: "PLIMSOLL", cell: sizeOf("tokens"), align: "right" },
    { heading: "CACHED", cell: sizeOf("cacheReadTokens"), align: "right" },
    { heading: "FOLDED BECAUSE", cell: ({ plan }) => plan?.foldedBecause ?? "" },
  ]);
  const rows: (InputTotals & { name: string })[] = [
    { name: "Recorded", ...recorded },
    { name: "Pi alone (simulated)", ...stock },
    { name: "With Plimsoll (simulated)", ...planned },
  ];
  const totals = table(rows, [
    { heading: "", cell: ({ name }) => name },
    { heading: "INPUT COST", cell: ({ cost, promptTokens }) => costText(cost, promptTokens), align: "right" },
    { heading: "PROMPT TOKENS", cell: ({ promptTokens }) => whole(promptTokens), align: "right" },
    {
      heading: "CACHED",
      cell: (row) => (row.promptTokens > 0 ? percent(row.cacheReadTokens, row.promptTokens) : "-"),
      align: "right",
    },
    { heading: "LARGEST", cell: ({ peakTokens }) => whole(peakTokens), align: "right" },
  ]);
  const limits = `Budget: target ${whole(budget.target)}, soft limit ${whole(budget.soft)}, hard limit ${counted(budget.hard, "token")}.`;
  const notes = [limits, ...assumptions].map((line) => `- ${printable(line)}`);
  // The summary comes last, where a terminal leaves it in view.
  return [list, "", ...notes, "", totals, "", headline].join("\n");
}

export async function replay(name: string, { json, ...trial }: Trial & { json?: boolean }): Promise<void> {
  const replayed = replayOf(await analyseSession(name), agentDir(), trial);
  await replayed.finish();
  printResult(replayView(replayed), json, describeReplay);
}
