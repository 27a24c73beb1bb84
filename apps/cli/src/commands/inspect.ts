import { counted, dollars, whole } from "@plimsoll/core/usage/figures";
import { inWords, printable, table } from "@plimsoll/engine/text/printable";
import type { CallMark, CallPoint, ContextView } from "@plimsoll/inspector/api/session-views";
import { contextView } from "@plimsoll/inspector/session/context-view";
import { costView } from "@plimsoll/inspector/session/cost-view";
import { type Inspection, inspectionOf } from "@plimsoll/inspector/session/inspection";
import type { SessionAnalysis } from "@plimsoll/inspector/session/session-analysis";
import { analyseSession } from "../analyse-session.ts";
import { printResult } from "../terminal.ts";

const MARKS: Record<CallMark, string> = {
  compaction: "compacted",
  fold: "folded",
  switch: "switched",
  error: "failed",
  cacheMiss: "cache miss",
};

function describeSession({ id, title, entries, cost, calls, problems }: Inspection, analysis: SessionAnalysis): string {
  const list = table(calls, [
    { heading: "CALL", cell: ({ number }) => String(number), align: "right" },
    { heading: "REPORTED", cell: (call) => (call.reportedTokens ? whole(call.reportedTokens) : "-"), align: "right" },
    { heading: "PREDICTED", cell: ({ estimatedTokens }) => whole(estimatedTokens), align: "right" },
    { heading: "CACHED", cell: ({ cacheReadTokens }) => whole(cacheReadTokens), align: "right" },
    { heading: "OUTPUT", cell: ({ outputTokens }) => whole(outputTokens), align: "right" },
    { heading: "COST", cell: (call) => `$${call.cost.toFixed(3)}`, align: "right" },
    { heading: "MODEL", cell: ({ model }) => model },
    { heading: "EVENTS", cell: ({ marks }) => marks.map((mark) => MARKS[mark]).join(", ") },
  ]);
  const { headline, findings } = costView(analysis);
  const branches = analysis.session.tree.leaves().length;
  // The summary comes last, where a terminal leaves it in view.
  const summary = [
    `${id}  ${title}`.trim(),
    ...(branches > 1
      ? [
          `${counted(entries, "entry", "entries")} and ${counted(calls.length, "call")} on ${branches} branches, ${dollars(cost)}.`,
          `On the branch that Pi would resume: ${headline}`,
        ]
      : [`${counted(entries, "entry", "entries")}. ${headline}`]),
    ...findings.map((finding) => `- ${finding.title}. ${finding.detail}`),
    ...problems.map(({ line, message }) => `! Line ${line}: ${message}`),
  ];
  return [...(calls.length > 0 ? [list, ""] : []), ...summary.map(printable)].join("\n");
}

function planLines({ plan, estimatedTokens }: CallPoint): string[] {
  if (!plan) return ["The items are reconstructed from the session file."];
  const { source, target, soft, hard, foldedBecause, calibration } = plan;
  return [
    ...(source === "journal" ? ["The items are as Plimsoll sent them."] : []),
    `Budget: target ${whole(target)}, soft limit ${whole(soft)}, hard limit ${whole(hard)}. The planner estimated ${counted(estimatedTokens, "token")}, with a ${calibration.origin} calibration.`,
    ...(foldedBecause ? [`Folded because ${foldedBecause}.`] : []),
  ];
}

function describeCall({ call, headline, items, leftOut, notices }: ContextView): string {
  const list = table(items, [
    { heading: "TOKENS", cell: ({ tokens }) => whole(tokens), align: "right" },
    { heading: "KIND", cell: ({ kind }) => inWords(kind) },
    { heading: "ENTRY", cell: ({ entryId }) => entryId ?? "-" },
    {
      heading: "ITEM",
      cell: ({ label, status, reason }) => (status === "kept" && !call.plan ? label : `(${reason}) ${label}`),
    },
  ]);
  const summary = [
    `Call ${call.number}, to ${call.model}. ${headline}`,
    ...planLines(call),
    ...(leftOut.length > 0 ? [`It left out ${counted(leftOut.length, "earlier message")}.`] : []),
    ...notices.map((notice) => `! ${notice}`),
  ];
  return [list, "", ...summary.map(printable)].join("\n");
}

export async function inspect(name: string, { call, json }: { call?: number; json?: boolean }): Promise<void> {
  const analysis = await analyseSession(name);
  if (call !== undefined) printResult(contextView(analysis, call), json, describeCall);
  else printResult(inspectionOf(analysis), json, (inspection) => describeSession(inspection, analysis));
}
