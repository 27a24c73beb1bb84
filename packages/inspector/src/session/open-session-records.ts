/** The light record that an opened session keeps for each entry. */

import { type AssistantMessage, type Message, textOf, toolCallsOf } from "@plimsoll/core/history/message";
import { type MeasuresByKind, measureByKind } from "@plimsoll/core/tokens/measure";
import type { ContextPart } from "@plimsoll/pi/session/context";
import type { Entry } from "@plimsoll/pi/session/entry";
import { asFields, asText } from "@plimsoll/pi/session/fields";
import { MEMORY_ENTRY } from "@plimsoll/pi/session/memory-entries";
import { oneLine } from "@plimsoll/pi/session/one-line";
import { type Outline, outlineOf } from "@plimsoll/pi/session/outline";
import type { Place } from "@plimsoll/pi/session/read-session";
import { type Spend, spendOf } from "@plimsoll/pi/session/spend";
import { pathOfCall, SUBJECT_LENGTH, subjectOfCall } from "@plimsoll/pi/session/tool-arguments";

export interface ToolUse {
  /** The provider's id for the call, which may be empty or used twice. */
  id: string;
  name: string;
  path: string | null;
  /** The path, command or pattern, on one line. */
  subject: string;
}

export interface ToolOutcome extends ToolUse {
  isError: boolean;
  /** The nearest earlier call with this id on the entry's branch: its entry, and its place in `toolCalls`. */
  call: { entryId: string; index: number } | null;
}

export interface EntryRecord extends Outline, Place {
  /** When the entry was written. For a reply that is when it ended; `startedAt` is when its request began. */
  time: number;
  startedAt: number;
  /** Pi's own role for a `message` entry, such as `bashExecution`; else null. */
  piRole: string | null;
  /** One line, such as `read src/cart.ts` or the opening of a message. */
  label: string;
  /** Of a reply, a `model_change` or a `usage` entry. */
  model: string | null;
  spend: Spend | null;
  /** Of a reply. Its `usage` is in `spend`. */
  outcome: AssistantMessage["outcome"] | null;
  /** The call's place among all the session's calls in file order, from 1. */
  callNumber: number | null;
  toolCalls: readonly ToolUse[];
  toolResult: ToolOutcome | null;
  /** Of the entry's message; for a `context_edit`, of its target as replaced. */
  measures: MeasuresByKind;
  /** Of a compaction's prompt and tools. */
  checkpointMeasures: MeasuresByKind | null;
  /** What a system message alters. */
  changes: { prompt: boolean; tools: boolean } | null;
}

/** What a record needs from the entries before it. */
interface Relations {
  callNumber: number | null;
  toolResult: ToolOutcome | null;
  /** The message to measure, which for an edit is not the entry's own. */
  measured: Message | null;
}

const NO_CALLS: readonly ToolUse[] = [];

export function measuresOfPart({ entry, checkpoint, edit }: ContextPart<EntryRecord>): MeasuresByKind {
  return checkpoint ? (entry.checkpointMeasures ?? {}) : (edit ?? entry).measures;
}

export function recordOf(entry: Entry, place: Place, { callNumber, toolResult, measured }: Relations): EntryRecord {
  const { message } = entry;
  const { id, parentId, type, role, sent, editable, compaction, edit } = outlineOf(entry);
  const spend = spendOf(entry);
  const toolCalls = message?.role === "assistant" ? toolUses(message) : NO_CALLS;
  // Spelt out: spreading gives each of many thousand records a slow shape.
  return {
    id,
    parentId,
    type,
    role,
    sent,
    editable,
    compaction,
    edit,
    line: place.line,
    offset: place.offset,
    length: place.length,
    bridged: place.bridged,
    time: entry.time,
    startedAt: message?.time ?? entry.time,
    piRole: entry.type === "message" ? entry.role : null,
    label: toolResult ? toolLabel(toolResult) : oneLine(describe(entry)) || fallbackLabel(message, toolCalls),
    model: entry.type === "model_change" ? entry.model : (spend?.model ?? null),
    spend,
    outcome: message?.role === "assistant" ? message.outcome : null,
    callNumber,
    toolCalls,
    toolResult,
    measures: measured ? measureByKind(measured) : {},
    checkpointMeasures: entry.type === "compaction" && entry.checkpoint ? measureByKind(entry.checkpoint) : null,
    changes: changesOf(message),
  };
}

function toolUses(message: AssistantMessage): ToolUse[] {
  return toolCallsOf(message).map((call) => ({
    id: call.id,
    name: call.name,
    path: pathOfCall(call),
    subject: subjectOfCall(call),
  }));
}

function changesOf(message: Message | null): EntryRecord["changes"] {
  if (message?.role !== "system") return null;
  return {
    prompt: message.content.length + Object.keys(message.sections).length > 0,
    tools: message.toolsAdded.length + message.toolsRemoved.length > 0,
  };
}

function toolLabel({ name, subject }: ToolUse): string {
  return `${name || "tool"} ${subject}`.trim();
}

function fallbackLabel(message: Message | null, toolCalls: readonly ToolUse[]): string {
  if (toolCalls.length > 0) return oneLine(toolCalls.map(toolLabel).join(", "), SUBJECT_LENGTH);
  if (message?.role === "assistant" && message.outcome !== "complete") {
    return oneLine(message.errorMessage ?? "") || (message.outcome === "error" ? "Failed" : "Aborted");
  }
  if (message?.content.some((block) => block.type === "image")) return "Image";
  return message?.content.some((block) => block.type === "thinking") ? "Thinking" : "Empty message";
}

function describe(entry: Entry): string {
  switch (entry.type) {
    case "message":
      if (entry.role === "bashExecution") return `$ ${asText(asFields(entry.raw.message).command)}`;
      if (entry.message?.role === "system") return "System prompt";
      return entry.message ? textOf(entry.message) : `Unknown role: ${entry.role || "none"}`;
    case "custom_message":
      return entry.message ? textOf(entry.message) : "";
    case "compaction":
      return "Compaction summary";
    case "branch_summary":
      return "Branch summary";
    case "context_edit":
      return entry.replacement ? "Context edit: an entry's content is replaced" : "Context edit: an entry is left out";
    case "usage":
      return `Extra spend: ${entry.kind} (${entry.model})`;
    case "custom":
      return entry.customType === MEMORY_ENTRY ? "A change to pins or memory" : `Extension data: ${entry.customType}`;
    case "model_change":
      return `Model: ${entry.model}`;
    case "thinking_level_change":
      return `Thinking level: ${entry.thinkingLevel}`;
    case "label":
      return entry.label ? `Label: ${entry.label}` : "Label removed";
    case "session_info":
      return entry.name ? `Named: ${entry.name}` : "Name removed";
    case "unknown":
      return `Unknown entry type: ${entry.rawType || "none"}`;
  }
}
