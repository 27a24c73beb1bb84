import { type AssistantMessage, promptTokens } from "@plimsoll/core/history/message";
import { whole } from "@plimsoll/core/usage/figures";
import type { Entry } from "@plimsoll/pi/session/entry";
import type { BodyPart, RowBody, RowKind, ToolResultView, TranscriptView } from "../api/transcript-views.ts";
import { damageNotice } from "../session/damage-notice.ts";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import { blockPart, partsOf, unknownParts } from "./entry-parts.ts";
import { excerptOf } from "./excerpt.ts";
import { toolCallView } from "./tool-call-view.ts";

interface Row {
  record: EntryRecord;
  /** By the call's place in the reply. */
  results: Map<number, EntryRecord>;
}

interface Branch {
  leafId: string | null;
  rows: Map<string, Row>;
  /** The newest context edit of each entry. */
  edits: Map<string, EntryRecord>;
}

const KIND_OF_ROLE = new Map<string | null, RowKind>([
  ["system", "system"],
  ["user", "user"],
  ["assistant", "assistant"],
  ["toolResult", "toolResult"],
  ["bashExecution", "shell"],
  ["custom", "extension"],
  ["hookMessage", "extension"],
  ["compactionSummary", "compaction"],
  ["branchSummary", "branchSummary"],
]);

const KIND_OF_TYPE: Partial<Record<Entry["type"], RowKind>> = {
  custom_message: "extension",
  compaction: "compaction",
  branch_summary: "branchSummary",
  unknown: "unknown",
};

export function transcriptOf(session: OpenSession, leafId?: string): TranscriptView {
  const branch = branchOf(session, leafId);
  const rows = [...branch.rows.values()].map(({ record, results }) => ({
    entryId: record.id,
    kind: kindOf(record),
    time: record.time,
    label: record.label,
    call: record.callNumber,
    resultIds: [...results.values()].map((result) => result.id),
  }));
  return { leafId: branch.leafId, rows };
}

export function transcriptBodiesOf(session: OpenSession, entryIds: readonly string[], leafId?: string): RowBody[] {
  const branch = branchOf(session, leafId);
  return entryIds.flatMap((id) => branch.rows.get(id) ?? []).map((row) => bodyOf(session, branch, row));
}

/** Scrolling asks for page after page of one branch, so each session keeps its last until the file changes. */
const lastBranches = new WeakMap<OpenSession["read"], { asked: string | undefined; branch: Branch }>();

function branchOf(session: OpenSession, asked: string | undefined): Branch {
  const last = lastBranches.get(session.read);
  if (last && last.asked === asked) return last.branch;
  const path = session.tree.branchThrough(asked);
  const branch: Branch = { leafId: path.at(-1)?.id ?? null, rows: new Map(), edits: new Map() };
  for (const record of path) {
    if (record.edit) branch.edits.set(record.edit.targetId, record);
    const call = record.toolResult?.call;
    const results = call && branch.rows.get(call.entryId)?.results;
    // A second result for one call gets a row of its own.
    if (results && !results.has(call.index)) results.set(call.index, record);
    else branch.rows.set(record.id, { record, results: new Map() });
  }
  lastBranches.set(session.read, { asked, branch });
  return branch;
}

function kindOf({ type, piRole }: EntryRecord): RowKind {
  return type === "message" ? (KIND_OF_ROLE.get(piRole) ?? "unknown") : (KIND_OF_TYPE[type] ?? "event");
}

function bodyOf(session: OpenSession, branch: Branch, { record, results }: Row): RowBody {
  const entry = session.body(record);
  const notices = [record, ...results.values()].flatMap((shown) => noticesOf(session, shown, branch, shown !== record));
  if (entry.type === "compaction" && entry.tokensBefore > 0) {
    notices.push(`The context held ${whole(entry.tokensBefore)} tokens before this.`);
  }
  if (entry.message?.role !== "assistant") return { entryId: record.id, parts: partsOf(entry), reply: null, notices };
  const resultAt = (index: number): ToolResultView | null => {
    const result = results.get(index);
    if (!result) return null;
    return { entryId: result.id, isError: result.toolResult?.isError ?? false, parts: partsOf(session.body(result)) };
  };
  const parts = [...replyParts(entry.message, resultAt), ...unknownParts(entry)];
  return { entryId: record.id, parts, reply: replyOf(entry.message), notices };
}

function replyParts(message: AssistantMessage, resultAt: (index: number) => ToolResultView | null): BodyPart[] {
  let calls = 0;
  return message.content.map((block) => {
    if (block.type === "toolCall") return toolCallView(block, resultAt(calls++));
    return block.type === "thinking" ? { type: "thinking", ...excerptOf(block.thinking) } : blockPart(block);
  });
}

function replyOf({ model, usage, outcome, errorMessage }: AssistantMessage): RowBody["reply"] {
  return {
    model,
    promptTokens: promptTokens(usage),
    outputTokens: usage.output,
    cost: usage.cost.total,
    outcome,
    errorMessage: errorMessage ? excerptOf(errorMessage).text : null,
  };
}

function noticesOf(session: OpenSession, record: EntryRecord, branch: Branch, isResult: boolean): string[] {
  const subject = isResult ? `The result of ${record.label}` : "This entry";
  const notices: string[] = [];
  if (record.bridged) notices.push(damageNotice(session.read.problems, record.line));
  if (record.piRole === "bashExecution" && !record.sent) notices.push("This command was kept from the model.");
  if (record.toolResult && !record.toolResult.call) notices.push("This result has no call on this branch.");
  const edit = record.sent ? branch.edits.get(record.id)?.edit : null;
  if (edit?.omits) notices.push(`${subject} was later left out of the context.`);
  else if (edit && record.editable) notices.push(`${subject} was later replaced in the context; this is the original.`);
  return notices;
}
