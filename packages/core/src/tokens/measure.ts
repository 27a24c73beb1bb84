import type { ContentKind } from "../history/content-kind.ts";
import type { AssistantMessage, Block, Message, SystemMessage, ThinkingBlock } from "../history/message.ts";
import { countCharacters, countEscapes } from "./characters.ts";
import { AT, dot, FEATURES, PRIOR_WEIGHTS } from "./features.ts";
import { billedMegapixels } from "./image-size.ts";

/** The size of some content in terms that no model changes. Measures add up; a calibration turns one into tokens. */
export type Measure = readonly number[];

export type MeasuresByKind = Partial<Record<ContentKind, Measure>>;

export const NOTHING: Measure = FEATURES.map(() => 0);

/** Stands in a request for a system prompt and tools that were sent but not recorded. */
export const UNRECORDED_PROMPT: Measure = NOTHING.with(AT.unrecordedPrompt, 1);

const FRAMING: Measure = NOTHING.with(AT.message, 1);
const USER_FRAMING: Measure = FRAMING.with(AT.userTurn, 1);

/** A signature holds the whole of the thinking, encrypted and in base64, even where the text shows only a summary. */
const SIGNATURE = { envelope: 400, charactersPerToken: 5.5 };

export function addMeasures(a: Measure, b: Measure): Measure {
  if (a === NOTHING) return b;
  const total = a.slice();
  for (let index = 0; index < total.length; index++) (total[index] as number) += b[index] as number;
  return total;
}

export function subtractMeasures(a: Measure, b: Measure): Measure {
  const rest = a.slice();
  for (let index = 0; index < rest.length; index++) (rest[index] as number) -= b[index] as number;
  return rest;
}

export function measureText(text: string): Measure {
  const counts = NOTHING.slice();
  countCharacters(text, counts);
  return counts;
}

export function measureBlock(block: Block): Measure {
  switch (block.type) {
    case "text":
      return measureText(block.text);
    case "thinking":
      return NOTHING.with(AT.thinking, thinkingTokens(block));
    case "image":
      return NOTHING.with(AT.image, 1).with(AT.megapixel, billedMegapixels(block.data));
    case "toolCall":
      return measureToolCall(block.name, block.arguments);
  }
}

/** A whole message as it is sent, with its framing. */
export function measureMessage(message: Message): Measure {
  return sumOfKinds(measureByKind(message));
}

export function sumOfKinds(measures: MeasuresByKind): Measure {
  return Object.values(measures).reduce(addMeasures, NOTHING);
}

/** The same as `measureMessage`, split by kind of content. */
export function measureByKind(message: Message): MeasuresByKind {
  switch (message.role) {
    case "system":
      return measureSystem(message);
    case "assistant":
      return measureReply(message);
    case "toolResult":
      return { toolResult: measureBlocks(message.content, FRAMING) };
    case "user":
      return { user: measureBlocks(message.content, USER_FRAMING) };
    case "note": {
      const isSummary = message.source === "compaction" || message.source === "branchSummary";
      return { [isSummary ? "summary" : "other"]: measureBlocks(message.content, USER_FRAMING) };
    }
  }
}

function measureBlocks(blocks: readonly Block[], framing: Measure): Measure {
  const counts = framing.slice();
  let others = NOTHING;
  for (const block of blocks) {
    if (block.type === "text") countCharacters(block.text, counts);
    else others = addMeasures(others, measureBlock(block));
  }
  return addMeasures(others, counts);
}

function measureSystem(message: SystemMessage): MeasuresByKind {
  const sections = measureText(Object.values(message.sections).join("\n\n"));
  const system = message.unrecorded
    ? UNRECORDED_PROMPT
    : addMeasures(measureBlocks(message.content, FRAMING), sections);
  if (message.toolsAdded.length === 0) return { system };
  return { system, toolDefinitions: measureText(JSON.stringify(message.toolsAdded)) };
}

function measureReply(message: AssistantMessage): MeasuresByKind {
  const measures: MeasuresByKind = {};
  for (const block of message.content) {
    const kind = block.type === "text" ? "assistant" : block.type;
    measures[kind] = addMeasures(measures[kind] ?? NOTHING, measureBlock(block));
  }
  const { reasoning } = message.usage;
  if (measures.thinking && reasoning) measures.thinking = NOTHING.with(AT.thinking, reasoning);
  const framed = measures.toolCall && !measures.assistant ? "toolCall" : "assistant";
  measures[framed] = addMeasures(measures[framed] ?? NOTHING, FRAMING);
  return measures;
}

function thinkingTokens({ thinking, thinkingSignature = "" }: ThinkingBlock): number {
  const signed = (thinkingSignature.length - SIGNATURE.envelope) / SIGNATURE.charactersPerToken;
  return Math.round(Math.max(dot(measureText(thinking), PRIOR_WEIGHTS), signed));
}

/** Counts values as the model wrote them, and JSON's escapes apart; each name is part of its argument's framing. */
function measureToolCall(name: string, values: unknown): Measure {
  const counts = NOTHING.with(AT.toolCall, 1);
  const pending: unknown[] = [name, values];
  while (pending.length > 0) {
    const value = pending.pop();
    if (typeof value !== "object" || value === null) {
      const text = String(value);
      countCharacters(text, counts);
      (counts[AT.escape] as number) += countEscapes(text);
      continue;
    }
    for (const inner of Object.values(value)) {
      pending.push(inner);
      (counts[AT.argument] as number)++;
    }
  }
  return counts;
}
