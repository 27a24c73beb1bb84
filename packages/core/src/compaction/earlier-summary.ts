import type { Branch } from "../history/branch.ts";
import type { Compaction } from "./graph.ts";
import { type Point, pointsOf, textOfPoints } from "./points.ts";
import { readPoints } from "./read-points.ts";
import { isWithholdingPoint } from "./withholding.ts";

/** The root that a run builds on, so that it reads only what is new. */
export interface EarlierSummary {
  id: string;
  /** It stands for the messages before this position. */
  end: number;
  /** What a model wrote of it. */
  text: string;
  points: Point[];
}

/** The position of the first message that the runtime still sends after the compaction at `at`. */
export function cutOf(branch: Branch, at: number): number {
  const note = branch.messages[at];
  return note?.role === "note" ? (branch.positionOf(note.keptFromId ?? "") ?? at) : 0;
}

/**
 * The newest summary that a model wrote. One made without a model is passed over, so that the next run reads what it
 * did not. `readableText` gives each as privacy lets the summariser have it, if it does.
 */
export function earlierSummary(
  branch: Branch,
  compactions: readonly Compaction[],
  readableText: (compaction: Compaction) => string | undefined,
): EarlierSummary | undefined {
  for (const compaction of compactions.toReversed()) {
    const at = branch.positionOf(compaction.entryId);
    if (at === undefined || (compaction.origin === "plimsoll" && compaction.run.method === "plain")) continue;
    const whole = readableText(compaction) ?? "";
    const isOurs = compaction.origin === "plimsoll";
    const summary = /<summary>\n(.*)<\/summary>/s.exec(whole)?.[1] ?? whole;
    const points = isOurs
      ? pointsOf(summary).filter((point) => !isWithholdingPoint(point))
      : readPoints(summary, "Current State");
    if (points.length === 0) continue;
    const unreadAt = isOurs ? branch.positionOf(compaction.run.unreadFromId ?? "") : undefined;
    return {
      id: compaction.rootId,
      end: unreadAt ?? cutOf(branch, at),
      text: isOurs ? textOfPoints(points) : summary,
      points,
    };
  }
  return undefined;
}
