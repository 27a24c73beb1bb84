/** What there is to read in one entry, apart from a reply's tool calls. */

import type { ImageBlock, SystemMessage, TextBlock } from "@plimsoll/core/history/message";
import type { Entry } from "@plimsoll/pi/session/entry";
import { asFields, asText } from "@plimsoll/pi/session/fields";
import { toMessage } from "@plimsoll/pi/session/messages";
import { unknownBlocksOf, unknownFieldsOf } from "@plimsoll/pi/session/unknown-fields";
import type { ContentPart } from "../api/transcript-views.ts";
import { dataPart, excerptOf, imagePart } from "./excerpt.ts";

export function partsOf(entry: Entry): ContentPart[] {
  return [...knownParts(entry), ...unknownParts(entry)];
}

export function unknownParts(entry: Entry): ContentPart[] {
  const parts = unknownBlocksOf(entry).map((block) => dataPart("Unknown or malformed block", block));
  const fields = unknownFieldsOf(entry);
  return Object.keys(fields).length > 0 ? [...parts, dataPart("Unknown fields", fields)] : parts;
}

export function blockPart(block: TextBlock | ImageBlock): ContentPart {
  return block.type === "text" ? { type: "text", ...excerptOf(block.text) } : imagePart(block);
}

function knownParts(entry: Entry): ContentPart[] {
  switch (entry.type) {
    case "compaction":
    case "branch_summary":
      return [{ type: "text", ...excerptOf(entry.summary) }];
    case "custom":
      return entry.raw.data === undefined ? [] : [dataPart("Data", entry.raw.data)];
    case "context_edit":
      return entry.replacement ? [dataPart("Replacement", entry.replacement.content)] : [];
    case "usage":
      return [dataPart(asText(entry.raw.note) || "Usage", entry.raw.usage)];
    default: {
      // A shell command that was kept from the model is still part of the story.
      const message =
        entry.message ?? toMessage({ ...asFields(entry.raw.message), excludeFromContext: false }, entry.id);
      if (message?.role === "system") return systemParts(message);
      return message && message.role !== "assistant" ? message.content.map(blockPart) : [];
    }
  }
}

export function systemParts({ content, sections, toolsAdded, toolsRemoved }: SystemMessage): ContentPart[] {
  return [
    ...content.map((block) => dataPart("Prompt", block.text)),
    ...Object.entries(sections).map(([name, text]) => dataPart(`Section: ${name}`, text ?? "(removed)")),
    ...toolsAdded.map(({ name, ...definition }) => dataPart(`Tool: ${name}`, definition)),
    ...(toolsRemoved.length > 0 ? [dataPart("Tools removed", toolsRemoved.join(", "))] : []),
  ];
}
