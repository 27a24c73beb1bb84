import type { Message, SystemMessage } from "@plimsoll/core/history/message";
import { asAmount, asFields, asText, asTime, type Fields } from "./fields.ts";
import { modelKey, noteMessage, toMessage } from "./messages.ts";

interface EntryBase {
  /** Unique within the session. */
  id: string;
  /** An earlier entry, or null for a root. */
  parentId: string | null;
  /** Epoch milliseconds; zero where none is recorded. */
  time: number;
  /** What the entry puts before the model, if anything. */
  message: Message | null;
  /** The record as it was stored, unknown fields included. */
  raw: Fields;
}

/** One record of a session, in any of Pi's formats and dialects. Models are `provider/id`. */
export type Entry = EntryBase &
  (
    | { type: "message" /** Pi's own role, known or not. */; role: string }
    | { type: "custom_message"; customType: string }
    | {
        type: "compaction";
        summary: string;
        firstKeptEntryId: string | null;
        tokensBefore: number;
        /** The whole prompt and tools at this point, where Pi recorded them. */
        checkpoint: SystemMessage | null;
      }
    | { type: "branch_summary"; summary: string; fromId: string }
    | { type: "context_edit"; targetId: string /** Null leaves the target out. */; replacement: Fields | null }
    | { type: "usage"; kind: string; model: string }
    | { type: "custom"; customType: string }
    | { type: "model_change"; model: string }
    | { type: "thinking_level_change"; thinkingLevel: string }
    | { type: "label"; targetId: string; label: string }
    | { type: "session_info"; name: string }
    | { type: "unknown"; rawType: string }
  );

/** Normalises a stored or live Pi entry. The reader passes ids where the record's own are absent or damaged. */
export function toEntry(
  record: object,
  id: string = asText((record as Fields).id),
  parentId: string | null = asText((record as Fields).parentId) || null,
): Entry {
  const raw = record as Fields;
  const time = asTime(raw.timestamp);
  if (raw.type === "message") {
    const message = toMessage(raw.message, id, time);
    const role = asText(asFields(raw.message).role);
    return { type: "message", id, parentId, time: time || (message?.time ?? 0), message, raw, role };
  }
  const base = { id, parentId, time, message: null, raw };
  switch (raw.type) {
    case "custom_message": {
      const message = noteMessage("extension", raw.content, id, time);
      return { ...base, type: raw.type, message, customType: asText(raw.customType) };
    }
    case "compaction":
      return toCompaction(base);
    case "branch_summary": {
      const summary = asText(raw.summary);
      const message = summary ? toMessage({ role: "branchSummary", summary }, id, time) : null;
      return { ...base, type: raw.type, message, summary, fromId: asText(raw.fromId) };
    }
    case "context_edit": {
      const replacement = raw.replacement === null ? null : asFields(raw.replacement);
      return { ...base, type: raw.type, targetId: asText(raw.targetId), replacement };
    }
    case "usage":
      return { ...base, type: raw.type, kind: asText(raw.kind), model: modelKey(raw.provider, raw.model) };
    case "custom":
      return { ...base, type: raw.type, customType: asText(raw.customType) };
    case "model_change":
      // oh-my-pi writes `model: "provider/id"`.
      return { ...base, type: raw.type, model: modelKey(raw.provider, raw.modelId ?? raw.model) };
    case "thinking_level_change":
      return { ...base, type: raw.type, thinkingLevel: asText(raw.thinkingLevel) };
    case "label":
      return { ...base, type: raw.type, targetId: asText(raw.targetId), label: asText(raw.label) };
    case "session_info":
      return { ...base, type: raw.type, name: asText(raw.name).trim() };
    default:
      return { ...base, type: "unknown", rawType: asText(raw.type) };
  }
}

/** Format 1 has no ids, and counts records from the header, which is 0. */
export function ordinalId(ordinal: number): string {
  return `entry-${ordinal}`;
}

function toCompaction(base: EntryBase): Entry {
  const { raw, id, time } = base;
  const summary = asText(raw.summary);
  const firstKeptIndex = asAmount(raw.firstKeptEntryIndex);
  const checkpoint = toMessage(raw.systemMessage, `${id}:checkpoint`, time);
  return {
    ...base,
    type: "compaction",
    message: toMessage({ role: "compactionSummary", summary }, id, time),
    summary,
    firstKeptEntryId: firstKeptIndex ? ordinalId(firstKeptIndex) : asText(raw.firstKeptEntryId) || null,
    tokensBefore: asAmount(raw.tokensBefore),
    checkpoint: checkpoint?.role === "system" ? checkpoint : null,
  };
}
