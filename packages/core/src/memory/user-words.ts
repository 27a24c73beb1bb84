/** Whether what a model wants to store is something that the user said, and meant to be kept. */

import { type Message, textOf } from "../history/message.ts";
import { highest, type Level } from "../privacy/levels.ts";
import { markedIn } from "../privacy/markers.ts";
import type { FindSecrets } from "../privacy/secrets.ts";
import { parseRequest } from "../retrieval/query.ts";
import { runsOf, termsOfRun } from "../retrieval/terms.ts";
import type { MemoryRecord } from "./record.ts";

/** A correction may be settled a question or two after it was made. */
const RECENT_MESSAGES = 3;

/** "Don't store this in git" is a rule to keep, and no request to keep nothing. */
const OPT_OUT =
  /\boff[- ]the[- ]record\b|\b(?:do not|don['’]?t|never) (?:remember|memori[sz]e|record|save|store|keep) (?:any of )?(?:this|that|it|what I)\b(?! (?:\w+ )?(?:in|on|to|under) (?!(?:your )?memory))|(?:不要|别|不用)(?:记|保存)/i;
const POLITE =
  "(?:(?:please|also|and|but|so|oh|ok|okay|btw|just|always|can you|could you|would you|i want you to),? )*";
const SENTENCE_START = String.raw`(?:^|[.!?:;,]\s+|\n\s*)${POLITE}`;
const REMEMBER = "(?:remember|memori[sz]e|(?:keep|bear) in mind|(?:do not|don['’]?t|never) forget|make a note)";
const WRAPPER = new RegExp(String.raw`^${POLITE}${REMEMBER}(?: that\b|:|,| (?=(?:I|my|we|our)\b))\s*`, "i");
const ASKS = new RegExp(
  [
    String.raw`${SENTENCE_START}(?:${REMEMBER}\b(?! when\b)|forget (?:that|what I|my|about my)\b|(?:un)?pin (?:this|that)(?:[.:!]|$| instruction| rule)|let['’]?s agree\b)`,
    String.raw`\b(?:from now on|for future reference|(?:in|for) (?:all )?(?:future|later) sessions)\b`,
    String.raw`\b(?:to|in|from|update|check|search) your memory\b|\b(?:save|add|commit) (?:this|that|it) to memory\b`,
    String.raw`\bdo you (?:still )?remember\b|记住|记得|忘掉`,
  ].join("|"),
  "i",
);
const REVISES =
  /\b(?:actually|correction|no longer|any ?more|forget|unpin|outdated|out of date|(?:is|are|prefer|use) (?:\S+ )?now|now (?:prefer|use)|(?:change|update) my|(?:changed|moved|switched) (?:from|to)|(?:that|this)(?: is|['’]s) (?:wrong|not true))\b/i;
/** People often leave the question mark out. "When I say ship, push" is no question. */
const ASKING =
  /^(?:(?:what|which|who|where|when|why|how)(?: [\w'’-]+){0,3}? )?(?:do|does|did|am|is|are|was|were|should|have) (?:I|we|my|our)\b[^,]*$/i;
/** Pi puts attached files and skills into the user's message. Like a paste in a fence, they are someone else's words. */
const BORROWED = /<(file|skill) name=[\s\S]*?(?:<\/\1>|$)|(`{3,})[\s\S]*?(?:\2|$)|(?:^|\n)>.*/g;
const SENTENCE_END = /[.!?](?=\s|$)|[\n。！？]/g;
const NEGATED = /(?:\b(?:not|never|no longer)|n['’]t)(?: [\w'’]+){0,3} $/i;

export function asksToRemember(message: string): boolean {
  return ASKS.test(ownWords(message)) && !isOffTheRecord(message);
}

/** Whether it is worded like a correction or a retraction, of whatever. */
export function mayRevise(message: string): boolean {
  return REVISES.test(ownWords(message)) && !isOffTheRecord(message);
}

export function isOffTheRecord(message: string): boolean {
  return OPT_OUT.test(message);
}

export interface Said {
  /** The quote, without a wrapper such as "remember that". */
  text: string;
  messageId: string;
  /** The level of the markers around it. */
  level: Level;
  /** That message, and all that the user has written since. */
  context: string;
}

/** Finds a quote in the user's latest messages. Throws, with a reason for the model, if it may not be stored. */
export function findSaid(messages: readonly Message[], quote: string, findSecrets: FindSecrets): Said {
  const recent = messages.filter(({ role }) => role === "user").slice(-RECENT_MESSAGES);
  const wanted = quote.trim();
  const at = recent.findLastIndex((message) => wanted !== "" && ownWords(textOf(message)).includes(wanted));
  const message = recent[at];
  if (!message) throw new Error("These are not the user's own words. Copy them exactly from their latest message.");
  const whole = textOf(message);
  const context = recent.slice(at).map(textOf).join("\n");
  if (isOffTheRecord(context)) throw new Error("The user said this off the record.");
  if (findSecrets(whole).length > 0) throw new Error("That message holds a secret, so nothing from it is stored.");
  const start = ownWords(whole).indexOf(wanted);
  const end = start + wanted.length;
  if (isQuestion(whole, start, end)) throw new Error("A question states nothing to store.");
  if (NEGATED.test(whole.slice(Math.max(0, start - 80), start))) {
    throw new Error("That leaves out the negation before it. Quote the whole statement.");
  }
  const level = highest(markedIn(whole).map((span) => (span.start < end && span.end > start ? span.level : undefined)));
  const bare = wanted.replace(WRAPPER, "");
  if (!/[\p{L}\p{N}]/u.test(bare)) throw new Error("That states nothing. Quote what is to be remembered.");
  // The mark of "Can you remember that…?" goes with its wrapper.
  return { text: bare.replace(/[?？]$/, ""), messageId: message.id, level, context };
}

/** Of the same length, so that positions hold. */
export function ownWords(message: string): string {
  return message.replace(BORROWED, (borrowed) => "\0".repeat(borrowed.length));
}

function isQuestion(message: string, start: number, end: number): boolean {
  const ends = [...message.matchAll(SENTENCE_END)];
  const from = (ends.findLast(({ index }) => index < start)?.index ?? -1) + 1;
  const mark = ends.find(({ index }) => index >= end - 1);
  const sentence = message.slice(from, mark?.index).trimStart();
  const isAsked = /[?？]/.test(mark?.[0] ?? "") || (mark?.[0] !== "." && ASKING.test(sentence));
  return isAsked && !WRAPPER.test(sentence);
}

/** Words that any correction may use, and that say nothing of what it corrects. */
const CORRECTING = parseRequest(
  "actually change correct instead like longer now prefer set switch update use want",
).terms;

/** The records that the user's words fit as well as they fit `target`. With any, the correction is ambiguous. */
export function rivalsOf(target: MemoryRecord, context: string, others: readonly MemoryRecord[]): MemoryRecord[] {
  if (context.includes(target.id)) return [];
  const termsIn = ({ content }: MemoryRecord): Set<string> => new Set(runsOf(content.text).flatMap(termsOfRun));
  const own = termsIn(target);
  const telling = [...parseRequest(context).terms.keys()].filter((term) => own.has(term) && !CORRECTING.has(term));
  if (telling.length === 0) return [];
  return others.filter((other) => {
    const terms = termsIn(other);
    return other.id !== target.id && telling.every((term) => terms.has(term));
  });
}
