import type { ContentKind } from "@plimsoll/core/history/content-kind";
import { billedPromptTokens } from "@plimsoll/core/history/message";
import { piecesOf } from "@plimsoll/core/usage/attribution";
import { counted, percent, whole } from "@plimsoll/core/usage/figures";
import type { SizedPiece } from "@plimsoll/core/usage/piece";
import { largestKind, totalOf } from "@plimsoll/core/usage/tokens-by-kind";
import type { Problem } from "@plimsoll/pi/session/problems";
import type { CallPoint, ContextItem, ContextView, ModelView } from "../api/session-views.ts";
import { leftOutPieces, planNotices } from "../managed/plan-view.ts";
import type { AnalysedCall, Removal } from "./call-analysis.ts";
import { callPointOf, modelViewOf, presentKinds } from "./call-point.ts";
import { damageNotice } from "./damage-notice.ts";
import { fileName, type RepeatedFile, repeatedFiles, timesHeld } from "./repeated-reads.ts";
import { hasFailed, isSystemPart, type RequestPiece, UNRECORDED_PIECE } from "./request-pieces.ts";
import type { SessionAnalysis } from "./session-analysis.ts";

export const UNEXPLAINED_KEY = ":unexplained";

/** Keeps a call quick to show however much history lies behind it. */
const MAX_LEFT_OUT = 2000;

const KIND_SUBJECTS: Record<ContentKind, string> = {
  system: "The system prompt is",
  toolDefinitions: "Tool definitions are",
  pins: "Pins and memory are",
  summary: "Summaries are",
  workingSet: "The working set is",
  user: "Your messages are",
  assistant: "The model's answers are",
  thinking: "Thinking is",
  toolCall: "Tool calls are",
  toolResult: "Tool results are",
  other: "Other content is",
};

const REMOVALS: Record<Removal["cause"], string> = {
  compaction: "Compacted",
  edit: "Removed by a context edit",
  fold: "Folded",
};

export function contextView(analysis: SessionAnalysis, number: number): ContextView {
  const call = analysis.call(number);
  const { attribution, previous, removal, plan } = call;
  const point = callPointOf(call);
  const model = modelViewOf(analysis.catalogue, call.model, plan);
  const pieces = piecesOf(attribution);
  const items = pieces.map(heldItem);
  if (attribution.unexplained > 0) items.push(unexplainedItem(attribution.unexplained));
  const { leftOut, unlisted } = plan
    ? latestOf(leftOutPieces(analysis.session, call, plan))
    : leftOutItems(removal, new Set(items.map(({ key }) => key)));
  return {
    call: point,
    model,
    headline: headlineOf(point, model, attribution.unexplained, repeatedFiles(analysis.session, pieces)),
    items,
    leftOut,
    leftOutCount: leftOut.length,
    change: previous
      ? {
          previousCall: previous.number,
          tokens: attribution.tokens - previous.attribution.tokens,
          addedKeys: call.added.map(({ key }) => key),
          removed: removal?.call === number ? removedItems(removal) : [],
        }
      : null,
    notices: [...planNotices(call), ...noticesOf(call, analysis.session.read.problems, unlisted)],
  };
}

function itemOf(
  { piece, byKind }: SizedPiece<RequestPiece>,
  status: ContextItem["status"],
  reason: string,
): ContextItem {
  const { key, part, item } = piece;
  return {
    key,
    entryId: part?.entry.id ?? (item?.section ? item.entryId : null),
    kind: part && hasFailed(part.entry) ? "assistant" : largestKind(byKind),
    label: labelOf(piece),
    tokens: totalOf(byKind),
    byKind: presentKinds(byKind),
    status,
    reason,
  };
}

function labelOf({ key, part, measures, item }: RequestPiece): string {
  if (item && !part && key !== UNRECORDED_PIECE.key) return item.label;
  if (!part) return "System prompt and tools (not recorded)";
  if (!isSystemPart(part)) return part.entry.label;
  return measures.toolDefinitions ? "System prompt and tools" : "System prompt";
}

function heldItem(sized: SizedPiece<RequestPiece>): ContextItem {
  const { part, item } = sized.piece;
  if (item) return itemOf(sized, item.status, item.reason);
  if (!part) return itemOf(sized, "kept", "Sent, but not recorded in the session file");
  const { entry, edit } = part;
  if (hasFailed(entry)) {
    return itemOf(sized, "leftOut", `${entry.outcome === "error" ? "Failed" : "Aborted"} replies are never sent`);
  }
  if (edit) return itemOf(sized, "shortened", "Replaced by a context edit");
  if (isSystemPart(part)) return itemOf(sized, "kept", "Sent with every call");
  if (entry.type === "branch_summary") return itemOf(sized, "kept", "Stands for a branch that was left");
  return itemOf(sized, "kept", entry.compaction ? "Stands for the compacted history" : "On the branch");
}

function unexplainedItem(tokens: number): ContextItem {
  return {
    key: UNEXPLAINED_KEY,
    entryId: null,
    kind: "other",
    label: "Not in the session file",
    tokens,
    byKind: { other: tokens },
    status: "kept",
    reason: "Billed, but no recorded message accounts for it",
  };
}

function removedItems({ call, cause, pieces }: Removal): ContextItem[] {
  const reason = `${REMOVALS[cause]} before call ${call}`;
  return pieces.map((sized) => itemOf(sized, "leftOut", reason));
}

function latestOf(pieces: SizedPiece<RequestPiece>[]): { leftOut: ContextItem[]; unlisted: number } {
  return { leftOut: pieces.slice(-MAX_LEFT_OUT).map(heldItem), unlisted: Math.max(0, pieces.length - MAX_LEFT_OUT) };
}

/** `seen` starts as the keys that are held: an edit can bring back what another removed. */
function leftOutItems(latest: Removal | undefined, seen: Set<string>): { leftOut: ContextItem[]; unlisted: number } {
  let leftOut: ContextItem[] = [];
  let unlisted = 0;
  for (let removal = latest; removal; removal = removal.earlier) {
    if (leftOut.length >= MAX_LEFT_OUT) unlisted += removal.pieces.length;
    else leftOut = [...removedItems(removal).filter(({ key }) => !seen.has(key) && seen.add(key)), ...leftOut];
  }
  return { leftOut: leftOut.slice(-MAX_LEFT_OUT), unlisted: unlisted + Math.max(0, leftOut.length - MAX_LEFT_OUT) };
}

function headlineOf(
  { tokens, basis, byKind }: CallPoint,
  { contextWindow }: ModelView,
  unexplained: number,
  files: RepeatedFile[],
): string {
  const size = `${{ reported: "", estimated: "an estimated ", simulated: "a simulated " }[basis]}${counted(tokens, "token")}`;
  const fill = contextWindow
    ? `Context was ${percent(tokens, contextWindow)} full, at ${size}.`
    : `Context held ${size}.`;
  const recorded = { ...byKind, other: (byKind.other ?? 0) - unexplained };
  const kind = largestKind(recorded);
  const largest =
    unexplained > (recorded[kind] ?? 0)
      ? `What the file does not record is ${percent(unexplained, tokens)}`
      : `${KIND_SUBJECTS[kind]} ${percent(recorded[kind] ?? 0, tokens)}`;
  const [worst] = files;
  const repeat =
    worst && worst.repeatedTokens >= tokens / 100 ? `; ${fileName(worst.path)} is there ${timesHeld(worst)}` : "";
  return `${fill} ${largest} of it${repeat}.`;
}

function noticesOf(
  { attribution, usage, brokenAtLine }: AnalysedCall,
  problems: readonly Problem[],
  unlisted: number,
): string[] {
  const notices: string[] = [];
  if (brokenAtLine !== undefined) notices.push(damageNotice(problems, brokenAtLine));
  if (usage.unlisted) {
    notices.push(
      `The file gives this call's uncached input as 0, but its total implies a prompt of ${whole(billedPromptTokens(usage))} tokens.`,
    );
  }
  if (attribution.provisional) notices.push("No prompt size was reported for this call, so its sizes are estimated.");
  else if (attribution.unexplained > attribution.tokens / 20) {
    notices.push(`The provider billed ${whole(attribution.unexplained)} tokens that the file does not account for.`);
  }
  const { thinking: _, ...short } = attribution.shortfall?.byKind ?? {};
  if (!attribution.provisional && !usage.unlisted && totalOf(short) > attribution.tokens / 20) {
    notices.push(
      `The provider billed about ${whole(totalOf(short))} tokens fewer than these messages took before. An extension may have trimmed the request, so sizes are scaled down.`,
    );
  }
  if (unlisted > 0) notices.push(`The list of what was left out omits the oldest ${counted(unlisted, "message")}.`);
  return notices;
}
