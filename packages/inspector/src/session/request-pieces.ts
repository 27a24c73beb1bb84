import type { ManifestItem } from "@plimsoll/core/planner/manifest";
import { UNRECORDED_PROMPT_ID } from "@plimsoll/core/replay/replayed-history";
import { type MeasuresByKind, UNRECORDED_PROMPT } from "@plimsoll/core/tokens/measure";
import type { Piece } from "@plimsoll/core/usage/piece";
import type { ContextPart } from "@plimsoll/pi/session/context";
import { type EntryRecord, measuresOfPart } from "./open-session-records.ts";

export type Part = ContextPart<EntryRecord>;

/** A piece of a recorded request. `part` is null for what no entry holds. */
export interface RequestPiece extends Piece {
  part: Part | null;
  /** Set in a planned call. A section of a fold has this and no part. */
  item?: ManifestItem;
}

export const UNRECORDED_PIECE: RequestPiece = {
  key: UNRECORDED_PROMPT_ID,
  measures: { system: UNRECORDED_PROMPT },
  part: null,
};

/** Pi keeps a failed reply in its context, and drops it only on the way to the provider. */
export function hasFailed(record: EntryRecord): boolean {
  return record.outcome === "error" || record.outcome === "aborted";
}

export function isSystemPart({ entry, checkpoint }: Part): boolean {
  return checkpoint || entry.role === "system";
}

/** A part as it is sent to `model`. */
export function pieceOf(part: Part, model: string): RequestPiece {
  const { entry, checkpoint, edit } = part;
  const key = checkpoint ? `${entry.id}:checkpoint` : entry.id;
  if (hasFailed(entry)) return { key, measures: {}, part };
  const measures = measuresOfPart(part);
  if (entry.role !== "assistant") return { key, measures, part };
  if (entry.model !== model) return { key, measures: withoutThinking(measures), part };
  return { key, measures, part, outputTokens: edit ? 0 : entry.spend?.usage.output };
}

/** Pi sends thinking only to the model that wrote it. */
function withoutThinking({ thinking: _, ...rest }: MeasuresByKind): MeasuresByKind {
  return rest;
}
