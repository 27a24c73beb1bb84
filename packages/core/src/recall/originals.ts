import { NOTE_HEADINGS } from "../fold/answers.ts";
import { describeCall } from "../fold/ledger.ts";
import { argumentValues } from "../history/argument-values.ts";
import { type Branch, handleOf, isSent } from "../history/branch.ts";
import { imagesOf, type ToolCallBlock, textOf, toolCallsOf } from "../history/message.ts";
import { type Rope, textOfRope } from "../history/quote.ts";
import type { Passage } from "./pages.ts";

/** The messages at some positions, whole. A tool's result comes with the arguments of its call. */
export function originalsAt(branch: Branch, positions: readonly number[]): Passage[] {
  return positions.flatMap((at) => {
    const message = branch.at(at);
    const heading = headingAt(branch, at);
    if (!isRecallable(branch, at)) return [{ heading: `${handleOf(at)} holds nothing that you were sent.` }];
    const call = branch.exchangeAt(at)?.call;
    const text = textOf(message);
    const images = imagesOf(message).map((image, index) => ({
      heading: `${heading}: image ${index + 1}, attached below.`,
      image,
    }));
    const results = resultsOf(branch, at).filter((resultAt) => !positions.includes(resultAt));
    const passages = [
      ...(call ? argumentsOf(`${handleOf(at)} You called ${call.name}`, call) : []),
      ...(text === "" ? [] : [{ heading, text }]),
      ...images,
      ...results.map((resultAt) => ({ heading: `${headingAt(branch, resultAt)}: read that handle for it.` })),
    ];
    const isOnlyCalls = toolCallsOf(message).length > 0;
    return text === "" && images.length === 0 && !isOnlyCalls
      ? [...passages, { heading: `${heading}: empty.` }]
      : passages;
  });
}

/** Failed replies and withdrawn messages never reached the model, and a plain summary only repeats the history. */
export function isRecallable(branch: Branch, at: number): boolean {
  const message = branch.at(at);
  return isSent(message) || (message.role === "note" && message.source === "compaction" && !message.restatesFold);
}

/** A message's handle, and whose words it holds. */
export function headingRopeAt(branch: Branch, at: number): Rope {
  const message = branch.at(at);
  const handle = handleOf(at);
  if (message.role === "note") return [`${handle} ${NOTE_HEADINGS[message.source]}`];
  if (message.role !== "toolResult") return [`${handle} ${message.role === "user" ? "User" : "You"}`];
  const exchange = branch.exchangeAt(at);
  const source = exchange ? describeCall(exchange) : [message.toolName];
  return [`${handle} ${message.isError ? "Error from" : "Result of"} `, ...source];
}

export function headingAt(branch: Branch, at: number): string {
  return textOfRope(headingRopeAt(branch, at));
}

function argumentsOf(heading: string, call: ToolCallBlock): Passage[] {
  const values = argumentValues(call.arguments);
  const standsAlone = ([, text]: [string, string]): boolean => /\n|^\s|\s$/.test(text);
  const short = values.filter((value) => !standsAlone(value)).map((value) => value.join(": "));
  return [
    ...(short.length > 0 ? [{ heading: `${heading} with`, text: short.join("\n") }] : []),
    ...values.filter(standsAlone).map(([name, text]) => ({ heading: `${heading} with ${name}`, text })),
  ];
}

function resultsOf(branch: Branch, at: number): number[] {
  if (branch.at(at).role !== "assistant") return [];
  return branch.exchanges.filter(({ replyAt }) => replyAt === at).map(({ resultAt }) => resultAt);
}
