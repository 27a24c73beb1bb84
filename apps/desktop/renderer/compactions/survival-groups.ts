import type { Carrier, Fate } from "@plimsoll/core/compaction/survival-text";
import type { CompactionView } from "@plimsoll/inspector/api/compaction-views";

/** `aside` is a loss that does no harm. */
export type Standing = Fate["fate"] | "aside";

export interface SurvivalRow {
  entryId: string;
  text: string;
  standing: Standing;
  notes: string[];
  /** The summary's line that restates it. */
  echo?: string;
}

export interface SurvivalGroup {
  title: string;
  /** Whether its rows are paths, values or output. */
  literal: boolean;
  labels: Record<Standing, string>;
  /** The losses first. */
  rows: SurvivalRow[];
}

export const STANDINGS: Standing[] = ["lost", "partly", "kept", "aside"];

const LABELS = { lost: "Lost", partly: "Partly", kept: "Kept", aside: "" };
const CARRIERS: Record<Carrier, string> = {
  summary: "In the summary",
  tail: "In the kept messages",
  fold: "In the fold",
};
const GIVERS = { user: "You gave it", assistant: "The model gave it", summary: "The previous summary quoted it" };

export function survivalGroups({ messages, files, errors, values }: CompactionView): SurvivalGroup[] {
  const groups: SurvivalGroup[] = [
    {
      title: "Your messages",
      literal: false,
      labels: { ...LABELS, lost: "Not found", kept: "Word for word", aside: "Slight" },
      rows: messages.map((item) =>
        rowOf(
          item,
          item.text || "A message without text",
          item.inherited && "Compacted before",
          item.slight && item.fate === "lost",
        ),
      ),
    },
    {
      title: "Files",
      literal: true,
      labels: { ...LABELS, partly: "Name only", kept: "With text" },
      rows: files
        .toSorted((a, b) => Number(b.modified) - Number(a.modified))
        .map((item) => rowOf(item, item.path, item.modified ? "Changed" : "Read")),
    },
    {
      title: "Errors",
      literal: true,
      labels: { ...LABELS, aside: "Resolved" },
      rows: errors.map((item) => rowOf(item, item.text, false, item.resolved)),
    },
    {
      title: "Exact values",
      literal: true,
      labels: LABELS,
      rows: values
        .toSorted((a, b) => Number(b.from === "user") - Number(a.from === "user"))
        .map((item) => rowOf(item, item.value, GIVERS[item.from])),
    },
  ];
  for (const { rows } of groups) rows.sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing));
  return groups;
}

function rowOf(item: Fate & { entryId: string }, text: string, note: string | false, harmless = false): SurvivalRow {
  const echo = item.fate === "partly" ? item.echo : undefined;
  const notes = [note, item.fate !== "lost" && !echo && CARRIERS[item.by]].filter((found) => found !== false);
  return { entryId: item.entryId, text, standing: harmless ? "aside" : item.fate, notes, echo };
}
