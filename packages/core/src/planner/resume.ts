import { type Branch, isSent } from "../history/branch.ts";
import type { Measure } from "../tokens/measure.ts";
import { checksum } from "./checksum.ts";
import type { PlanJournal } from "./journal.ts";
import { AS_STORED, type Layout } from "./layout.ts";
import type { CallRecord } from "./records.ts";
import { nativeMeasure, requestMeasure } from "./request.ts";

/** Where planning stood after a branch's last call. */
export interface Standing {
  /** The branch's latest record. */
  record?: CallRecord;
  layout: Layout;
  /** The branch was folded, but its last request cannot be continued. */
  broken: boolean;
}

export function shapeOf(measure: Measure): string {
  return checksum([measure.map(Math.round).join()]);
}

/** Whether a call with no fold would be the same size now. If privacy has changed it, its usage says nothing of it. */
export function stillMeasures(branch: Branch, { mode, model, shape }: CallRecord, at: number): boolean {
  const measure = mode === "managed" ? requestMeasure(branch, AS_STORED, model, at) : nativeMeasure(branch, model, at);
  return shapeOf(measure) === shape;
}

/** Reads the standing back from the journal, after a restart or a move through the tree. */
export function resume(branch: Branch, journal: PlanJournal): Standing {
  let latest: CallRecord | undefined;
  let continuous = true;
  for (let at = branch.length - 1; at > 0; at--) {
    if (branch.at(at).role !== "assistant") continue;
    const record = journal.callAt(branch, at);
    latest ??= record;
    if (record?.layout) {
      // Additions alone are no reason to fold: the calls since went without them, and so can the next.
      if (!continuous && !journal.hasFold(record.layout)) break;
      const layout = continuous ? journal.layout(branch, record.layout) : undefined;
      const isSame = layout && shapeOf(requestMeasure(branch, layout, record.model, at)) === record.shape;
      return { record: latest, layout: isSame ? layout : AS_STORED, broken: !isSame };
    }
    // A reply made without the fold may hold thinking that is bound to another prefix.
    if (isSent(branch.at(at))) continuous = false;
  }
  return { record: latest, layout: AS_STORED, broken: false };
}
