import { type Branch, measureOnce } from "../history/branch.ts";
import type { SystemMessage } from "../history/message.ts";
import { once } from "../history/once.ts";
import { mergeSystem } from "../history/system-prompt.ts";
import { isRecallTool } from "../recall/tools.ts";
import { addMeasures, type Measure, subtractMeasures, UNRECORDED_PROMPT } from "../tokens/measure.ts";
import { AS_STORED, type Layout, partAt, type RequestPart } from "./layout.ts";

/** The request for the call that follows the branch's first `length` messages. */
export function requestParts(branch: Branch, layout: Layout, length: number = branch.length): RequestPart[] {
  const parts = layout.prefix.slice();
  let next = layout.fold?.systemLength ?? 0;
  for (let at = layout.fold?.length ?? 0; at <= length; at++) {
    for (let system = branch.system[next]; system && system.before <= at; system = branch.system[++next]) {
      parts.push({ kind: "stored", message: declared(system.message, layout) });
    }
    if (at < length) parts.push(...(layout.additions.get(at) ?? partAt(branch, at)));
  }
  return parts;
}

/** The size of `requestParts` for one model, without going through the messages. */
export function requestMeasure(branch: Branch, layout: Layout, model: string, length: number = branch.length): Measure {
  let measure = addMeasures(layout.measure, branch.measureFor(model, layout.fold?.length ?? 0, length));
  for (const { message, before } of branch.system.slice(layout.fold?.systemLength ?? 0)) {
    if (before <= length) measure = addMeasures(measure, measureOnce(declared(message, layout)));
  }
  const hasPrompt = (branch.system[0]?.before ?? Number.POSITIVE_INFINITY) <= length;
  return hasPrompt ? measure : addMeasures(measure, UNRECORDED_PROMPT);
}

/** The size of the system prompt and tools that a request now starts with. */
export function promptMeasure(branch: Branch, layout: Layout): Measure {
  const system = mergeSystem(branch.system.map(({ message }) => message));
  return system ? measureOnce(declared(system, layout)) : UNRECORDED_PROMPT;
}

/** The size of what the runtime sends when left to itself: after a compaction, its summary and what it kept. */
export function nativeMeasure(branch: Branch, model: string, length: number = branch.length): Measure {
  const whole = requestMeasure(branch, AS_STORED, model, length);
  const compaction = branch.messages[branch.compactionAt];
  if (compaction?.role !== "note" || branch.compactionAt >= length) return whole;
  const dropped = branch.measureFor(model, 0, branch.positionOf(compaction.keptFromId ?? "") ?? branch.compactionAt);
  return subtractMeasures(addMeasures(whole, measureOnce(compaction)), dropped);
}

const withoutRecall = once(
  (message: SystemMessage): SystemMessage => ({
    ...message,
    toolsAdded: message.toolsAdded.filter(({ name }) => !isRecallTool(name)),
  }),
);

/** There is nothing to recall before the first fold. */
function declared(message: SystemMessage, layout: Layout): SystemMessage {
  return layout.fold ? message : withoutRecall(message);
}
