import type { TokensByKind } from "@plimsoll/core/history/content-kind";
import { calibrationFor, NEW_METER } from "@plimsoll/core/tokens/meter";
import { piecesOf } from "@plimsoll/core/usage/attribution";
import { estimatePiece } from "@plimsoll/core/usage/piece";
import { contextAfter } from "@plimsoll/pi/session/context";
import type { CompactionRow } from "../api/compaction-views.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import { isSystemPart, type Part, pieceOf } from "../session/request-pieces.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";

/** A compaction in its place on a branch. */
export interface CompactionSite {
  record: EntryRecord;
  /** From the root to the compaction itself. */
  path: EntryRecord[];
  /** What follows it, up to the next compaction. */
  later: EntryRecord[];
  replaced: Part[];
  /** What a call straight after it would hold. */
  kept: Part[];
  /** The calls on either side, unless another compaction lies between. */
  previousCall: AnalysedCall | undefined;
  nextCall: AnalysedCall | undefined;
}

export function compactionRows(branch: readonly EntryRecord[]): CompactionRow[] {
  const rows: CompactionRow[] = [];
  for (const { id, time, compaction, callNumber } of branch) {
    const latest = rows.at(-1);
    if (compaction) rows.push({ entryId: id, time, nextCall: null });
    else if (latest) latest.nextCall ??= callNumber;
  }
  return rows;
}

export function siteOf(analysis: SessionAnalysis, entryId: string, leafId?: string): CompactionSite {
  const branch = analysis.session.tree.branchThrough(leafId);
  const at = branch.findIndex(({ id }) => id === entryId);
  const record = branch[at];
  if (!record?.compaction) throw new RangeError(`There is no compaction ${entryId} on this branch.`);
  const end = branch.findIndex(({ compaction }, index) => index > at && compaction);
  const [above, later] = [branch.slice(0, at), branch.slice(at + 1, end < 0 ? undefined : end)];
  const path = [...above, record];
  const kept = contextAfter(path);
  const keptEntries = new Set(kept.map(({ entry }) => entry));
  const callOf = (found?: EntryRecord): AnalysedCall | undefined =>
    found?.callNumber ? analysis.call(found.callNumber) : undefined;
  return {
    record,
    path,
    later,
    replaced: contextAfter(above).filter((part) => !isSystemPart(part) && !keptEntries.has(part.entry)),
    kept,
    previousCall: callOf(above.findLast(({ callNumber, compaction }) => callNumber ?? compaction)),
    nextCall: callOf(later.find(({ callNumber }) => callNumber)),
  };
}

/** Sizes as the Context tab gives them for that call. What the call did not hold is estimated. */
export function sizesAt(call: AnalysedCall | undefined): (part: Part) => TokensByKind {
  const model = call?.model ?? "unknown";
  const sizes = new Map((call ? piecesOf(call.attribution) : []).map(({ piece, byKind }) => [piece.key, byKind]));
  return (part) => {
    const piece = pieceOf(part, model);
    return sizes.get(piece.key) ?? estimatePiece(piece, calibrationFor(NEW_METER, model)).byKind;
  };
}
