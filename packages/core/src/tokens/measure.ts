import type { Block, Message } from "../history/message.ts";

/** The size of some content in terms that no model changes. Measures add up; a calibration turns one into tokens. */
export type Measure = readonly number[];

export const NOTHING: Measure = [0, 0, 0];

export function addMeasures(a: Measure, b: Measure): Measure {
  return a.map((value, index) => value + (b[index] ?? 0));
}

export function measureText(text: string): Measure {
  return [text.length, 0, 0];
}

export function measureBlock(block: Block): Measure {
  if (block.type === "image") return [0, 0, 1];
  if (block.type === "toolCall") return measureText(block.name + JSON.stringify(block.arguments));
  return measureText(block.type === "text" ? block.text : block.thinking);
}

/** A whole message as it is sent, with its framing. */
export function measureMessage(message: Message): Measure {
  const blocks: readonly Block[] = message.content;
  const body = blocks.map(measureBlock).reduce(addMeasures, [0, 1, 0]);
  if (message.role !== "system") return body;
  return addMeasures(body, measureText(Object.values(message.sections).join("") + JSON.stringify(message.toolsAdded)));
}
