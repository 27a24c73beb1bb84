import { type Branch, handleOf, isSent } from "../history/branch.ts";
import type { ImageBlock, Message } from "../history/message.ts";
import { imagesOf } from "../history/message.ts";
import { quote, type Rope, type Source, sourceOf, textOfRope } from "../history/quote.ts";
import { sum } from "../usage/apportion.ts";
import { NOTE_HEADINGS } from "./answers.ts";
import { bothEnds, type CountTokens, charactersIn, fenced } from "./excerpt.ts";
import type { Section } from "./fold.ts";
import { frame } from "./fold.ts";
import { SEARCH_HINT } from "./large-results.ts";
import { describeCall } from "./ledger.ts";

export interface ImageRoom {
  count: number;
  bytes: number;
}

export interface Passage {
  at: number;
  heading: Rope;
  source: Source;
  tokens: number;
}

const FRAMING_TOKENS = 25;

/** So many are shown, however little of each. */
const FEW_PASSAGES = 8;

/**
 * The messages in `[from, to)` as quoted text: for a step that is too large to send whole, or whose signed thinking a
 * fold would break. The largest texts are cut to one length, so that each result keeps its share.
 */
export function lastStepAsText(
  branch: Branch,
  { from, to }: { from: number; to: number },
  room: { tokens: number; images: ImageRoom; tokensOfImage(image: ImageBlock): number; canSearch: boolean },
  count: CountTokens,
): Section[] {
  const positions = Array.from({ length: to - from }, (_, index) => from + index).filter(
    (at) => at !== branch.requestAt && isSent(branch.at(at)),
  );
  const all = positions.flatMap((at) => passagesOf(branch, at, count));
  const { passages, framing } = lastThatFit(all, room.tokens, count);
  const images = new Map<number, number>();
  let left = room.tokens - framing;
  let { count: slots, bytes } = room.images;
  const floor = Math.min(left / 2, sum(passages.map(({ tokens }) => tokens)));
  for (const at of new Set(passages.map(({ at }) => at).reverse())) {
    for (const image of imagesOf(branch.at(at)).reverse()) {
      [slots, bytes] = [slots - 1, bytes - image.data.length];
      if (slots < 0 || bytes < 0 || left - room.tokensOfImage(image) < floor) slots = -1;
      if (slots < 0) break;
      left -= room.tokensOfImage(image);
      images.set(at, (images.get(at) ?? 0) + 1);
    }
  }
  const cap = fairShare(passages, left);
  const sections = passages.map(({ at, heading, source, tokens }): Section => {
    const shortened = tokens > cap;
    const body = shortened ? bothEnds(source, charactersIn(source.text, cap, count)) : [quote(source)];
    const hidden = imagesOf(branch.at(at)).length - (images.get(at) ?? 0);
    const hint = hintFor(branch.at(at), room.canSearch);
    const remarks = `${shortened ? ` (shortened${hint})` : ""}${hidden > 0 ? ` (${hidden} image(s) not shown)` : ""}`;
    const rope = [`${handleOf(at)} `, ...heading, `${remarks}:\n`, ...fenced(body)];
    return { kind: "lastStep", at, shortened: shortened || hidden > 0, images: images.get(at), rope };
  });
  const lost = all[all.length - passages.length - 1];
  return lost ? [frame(`[${handleOf(from)} to ${handleOf(lost.at)} did not fit.]`), ...sections] : sections;
}

/** In a step of hundreds of calls, the headings alone may overfill the room. The first passages then go. */
function lastThatFit(all: Passage[], tokens: number, count: CountTokens): { passages: Passage[]; framing: number } {
  const passages: Passage[] = [];
  let framing = 0;
  for (const passage of all.toReversed()) {
    const size = FRAMING_TOKENS + Math.max(FRAMING_TOKENS, count(textOfRope(passage.heading)));
    if (passages.length >= FEW_PASSAGES && framing + size > tokens / 2) break;
    framing += size;
    passages.push(passage);
  }
  return { passages: passages.reverse(), framing };
}

/** Told only that a read was shortened, a model asks for the same lines again. */
function hintFor(message: Message, canSearch: boolean): string {
  if (message.role !== "toolResult") return "";
  if (message.toolName === "read") return " to fit; read less at a time to see the rest";
  return canSearch ? `; ${SEARCH_HINT}` : "";
}

/** The largest size such that all passages, cut to it, fit. */
export function fairShare(passages: Passage[], tokens: number): number {
  const sizes = passages.map((passage) => passage.tokens).sort((a, b) => a - b);
  let left = Math.max(0, tokens);
  for (const [index, size] of sizes.entries()) {
    const share = left / (sizes.length - index);
    if (size > share) return Math.floor(share);
    left -= size;
  }
  return Number.POSITIVE_INFINITY;
}

export function passagesOf(branch: Branch, at: number, count: CountTokens): Passage[] {
  const message = branch.at(at);
  const passage = (heading: Rope, field = ""): Passage => {
    const source = sourceOf(message, field);
    return { at, heading, source, tokens: count(source.text) };
  };
  if (message.role === "toolResult") {
    const exchange = branch.exchangeAt(at);
    return [
      passage([message.isError ? "Error from " : "Result of ", ...(exchange ? describeCall(exchange) : ["a tool"])]),
    ];
  }
  if (message.role === "note") return [passage([NOTE_HEADINGS[message.source]])];
  if (message.role !== "assistant") return [passage(["User"])];
  const calls = message.content.flatMap((call, block) =>
    call.type === "toolCall" ? passage(["You called ", quote(sourceOf(message, `${block}#name`))], `${block}`) : [],
  );
  return [passage(["You"]), ...calls].filter(({ source }) => source.text.trim() !== "");
}
