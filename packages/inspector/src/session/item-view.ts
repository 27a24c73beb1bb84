import type { Block, Message } from "@plimsoll/core/history/message";
import { piecesOf } from "@plimsoll/core/usage/attribution";
import type { ItemPart } from "../api/session-views.ts";
import type { ContentPart } from "../api/transcript-views.ts";
import { leftOutPieces } from "../managed/plan-view.ts";
import { systemParts } from "../transcript/entry-parts.ts";
import { dataPart, excerptOf, imagePart } from "../transcript/excerpt.ts";
import type { AnalysedCall } from "./call-analysis.ts";
import { UNEXPLAINED_KEY } from "./context-view.ts";
import { type RequestPiece, UNRECORDED_PIECE } from "./request-pieces.ts";
import type { SessionAnalysis } from "./session-analysis.ts";

const UNRECORDED =
  "Pi did not record the system prompt and tool definitions of this session. Their size is what the provider reported for the first call, less that call's messages.";
const UNEXPLAINED =
  "The provider reported more tokens than the recorded messages account for. An extension may have added to the request, the prompt may have changed without a record, or the file's text may have been redacted.";

export function itemView(analysis: SessionAnalysis, number: number, key: string): ItemPart[] {
  const call = analysis.call(number);
  if (key === UNEXPLAINED_KEY) return [textPart("Not in the session file", UNEXPLAINED)];
  const piece = findPiece(analysis, call, key);
  if (!piece) throw new RangeError(`Call ${number} has no item ${key}.`);
  const message = piece.item?.message ?? (piece.part && analysis.session.messageOf(piece.part));
  const parts = message ? partsOf(message, call.model) : [];
  return key === UNRECORDED_PIECE.key ? [textPart("Not recorded", UNRECORDED), ...parts] : parts;
}

function findPiece({ session }: SessionAnalysis, call: AnalysedCall, key: string): RequestPiece | undefined {
  const { attribution, removal: latest, plan } = call;
  let found = piecesOf(attribution).find(({ piece }) => piece.key === key);
  found ??= plan && leftOutPieces(session, call, plan).find(({ piece }) => piece.key === key);
  for (let removal = latest; removal && !found; removal = removal.earlier) {
    found = removal.pieces.find(({ piece }) => piece.key === key);
  }
  return found?.piece;
}

export function partsOf(message: Message, model: string): ItemPart[] {
  if (message.role === "system") return systemParts(message).map(itemPart);
  const blocks: readonly Block[] = message.content;
  const isForeign = message.role === "assistant" && message.model !== model;
  const parts = blocks.flatMap((block) => (isForeign && block.type === "thinking" ? [] : blockParts(block)));
  if (message.role === "assistant" && message.errorMessage) parts.push(textPart("Error", message.errorMessage));
  return parts;
}

function blockParts(block: Block): ItemPart[] {
  switch (block.type) {
    case "text":
      return [textPart(null, block.text)];
    case "thinking":
      return [textPart("Thinking", block.thinking || "(encrypted by the provider)")];
    case "image":
      return [itemPart(imagePart(block))];
    case "toolCall": {
      const values = Object.entries(block.arguments);
      if (values.length === 0) return [textPart(block.name, "(no arguments)")];
      return values.map(([name, value]) => itemPart(dataPart(`${block.name} · ${name}`, value)));
    }
  }
}

function itemPart(part: ContentPart): ItemPart {
  if (part.type === "image") return part;
  return { ...part, type: "text", heading: part.type === "data" ? part.heading : null };
}

function textPart(heading: string | null, text: string): ItemPart {
  return { type: "text", heading, ...excerptOf(text) };
}
