import { type Figures, figuresOf, METRICS, type Metric, rateText } from "@plimsoll/core/quality/metrics";
import { sumOfTallies } from "@plimsoll/core/quality/tally";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { storedTally } from "@plimsoll/engine/quality/sample-store";
import { type Column, table } from "@plimsoll/engine/text/printable";
import type { Lines, Subcommand } from "./subcommand.ts";

export const quality: Subcommand = {
  summary: "How much of what the replies used had been shown",
  run({ session }): Lines {
    const branch = figuresOf(sumOfTallies(session.quality.samples().map(({ tally }) => tally)));
    const stored = figuresOf(storedTally(session.agentDir, (notice) => session.tellOnce(notice)));
    const { enabled, maxSamples } = session.settings().quality;
    const columns = [
      ...(branch.calls > 0 ? [columnOf("THIS BRANCH", branch)] : []),
      ...(stored.calls > 0 ? [columnOf(`LAST ${counted(stored.calls, "call").toUpperCase()} RECORDED`, stored)] : []),
    ];
    return [
      headlineOf(branch),
      ...(columns.length > 0 ? ["", table(METRICS, [{ heading: "", cell: nameOf }, ...columns])] : []),
      "",
      "This measures what was shown, not whether the task succeeded.",
      enabled
        ? `Recording keeps the counts of the last ${counted(maxSamples, "call")}, over all sessions.`
        : "Recording is off. To keep counts over all sessions: /context config set quality.enabled true",
    ];
  },
};

function headlineOf({ calls, rates: { evidence } }: Figures): string {
  if (calls === 0) return "No call has been made on this branch yet.";
  if (evidence.value === null) return `No reply in ${counted(calls, "call")} has used earlier text yet.`;
  return `In ${counted(calls, "call")}, ${whole(evidence.part)} of ${counted(evidence.whole, "use")} of earlier text had been shown.`;
}

function nameOf({ group, label }: Metric): string {
  return group === "budget" ? `Budget used: ${label.toLowerCase()}` : label;
}

function columnOf(heading: string, { rates }: Figures): Column<Metric> {
  return { heading, align: "right", cell: ({ name }) => rateText(rates[name]) };
}
