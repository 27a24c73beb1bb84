import type { Block, Message, SystemMessage } from "@plimsoll/core/history/message";
import { piecesOf } from "@plimsoll/core/usage/attribution";
import type { ItemPart } from "../api/session-views.ts";
import type { AnalysedCall } from "./call-analysis.ts";
import { UNEXPLAINED_KEY } from "./context-view.ts";
import type { RequestPiece } from "./request-pieces.ts";
import type { SessionAnalysis } from "./session-analysis.ts";

/** More than this in one text makes a page slow. */
const MAX_CHARACTERS = 200_000;

const UNRECORDED =
  "Pi did not record the system prompt and tool definitions of this session. Their size is what the provider reported for the first call, less that call's messages.";
const UNEXPLAINED =
  "The provider reported more tokens than the recorded messages account for. An extension may have added to the request, the prompt may have changed without a record, or the file's text may have been redacted.";

export function itemView(analysis: SessionAnalysis, number: number, key: string): ItemPart[] {
  const call = analysis.call(number);
  if (key === UNEXPLAINED_KEY) return [textPart("Not in the session file", UNEXPLAINED)];
  const piece = findPiece(call, key);
  if (!piece) throw new RangeError(`Call ${number} has no item ${key}.`);
  if (!piece.part) return [textPart("Not recorded", UNRECORDED)];
  const message = analysis.session.messageOf(piece.part);
  return message ? partsOf(message, call.model) : [];
}

function findPiece({ attribution, removal: latest }: AnalysedCall, key: string): RequestPiece | undefined {
  let found = piecesOf(attribution).find(({ piece }) => piece.key === key);
  for (let removal = latest; removal && !found; removal = removal.earlier) {
    found = removal.pieces.find(({ piece }) => piece.key === key);
  }
  return found?.piece;
}

function partsOf(message: Message, model: string): ItemPart[] {
  const blocks: readonly Block[] = message.content;
  const isForeign = message.role === "assistant" && message.model !== model;
  const parts = blocks.flatMap((block) => (isForeign && block.type === "thinking" ? [] : blockParts(block)));
  if (message.role === "system") return [...parts, ...systemParts(message)];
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
      return /^image\/(png|jpeg|gif|webp)$/.test(block.mimeType)
        ? [{ type: "image", dataUrl: `data:${block.mimeType};base64,${block.data}` }]
        : [textPart("Image", `An image of type ${block.mimeType}, which is not shown.`)];
    case "toolCall": {
      const values = Object.entries(block.arguments);
      if (values.length === 0) return [textPart(block.name, "(no arguments)")];
      return values.map(([name, value]) => textPart(`${block.name} · ${name}`, readable(value)));
    }
  }
}

function systemParts({ sections, toolsAdded, toolsRemoved }: SystemMessage): ItemPart[] {
  return [
    ...Object.entries(sections).map(([name, text]) => textPart(name, text ?? "(removed)")),
    ...toolsAdded.map((tool) => textPart(`Tool: ${tool.name}`, `${tool.description}\n\n${readable(tool.parameters)}`)),
    ...toolsRemoved.map((name) => textPart(`Tool: ${name}`, "(removed)")),
  ];
}

function readable(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
}

function textPart(heading: string | null, text: string): ItemPart {
  const shown = text.slice(0, MAX_CHARACTERS).toWellFormed();
  return { type: "text", heading, text: shown, omittedCharacters: text.length - shown.length };
}
