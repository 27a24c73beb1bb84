import type { Message } from "../history/message.ts";
import { PhraseIndex } from "./phrase-index.ts";
import { linesOf } from "./prose-lines.ts";

/** A value that a summary presents as exact. `[start, end)` is its place there, with its quoting. */
export interface QuotedValue {
  value: string;
  start: number;
  end: number;
  inSource: boolean;
}

/** Says whether a value stands in some messages. */
export type SourceCheck = (value: string) => boolean;

/** A code span, or a phrase in quotation marks. A quote mark that touches a word outside it is an inch or a typo. */
const QUOTED =
  /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)|(?<!\w)"([^"`]+)"(?!\w)|(„[^„“”`]+[“”]|“[^“”`]+”|«[^«»`]+»|「[^「」`]+」)/g;

/**
 * A value counts if it is there as it was written, or escaped as in JSON. Earlier summaries are no source, as they may
 * have invented it.
 */
export function sourceCheck(messages: readonly Message[]): SourceCheck {
  let source: PhraseIndex | undefined;
  const answers = new Map<string, boolean>();
  return (value) => {
    source ??= new PhraseIndex(messages.flatMap(stringsOf));
    const index = source;
    const answer = answers.get(value) ?? spellingsOf(value).some((spelling) => standsIn(index, spelling));
    answers.set(value, answer);
    return answer;
  };
}

/** The values that a summary quotes outside fenced blocks, in order, repeats included. */
export function quotedValues(summary: string, isInSource: SourceCheck): QuotedValue[] {
  const values: QuotedValue[] = [];
  for (const line of linesOf(summary)) {
    if (line.kind !== "prose") continue;
    for (const match of line.text.matchAll(QUOTED)) {
      const value = (match[2] ?? match[3] ?? match[4]?.slice(1, -1) ?? "").trim();
      const start = line.start + match.index;
      if (value) values.push({ value, start, end: start + match[0].length, inSource: isInSource(value) });
    }
  }
  return values;
}

/** `port 80` is not in "port 8080". The start of a name or a hash is a fair quote of it. */
function standsIn(index: PhraseIndex, value: string): boolean {
  const [opensWithNumber, endsWithNumber] = [/^\d+\b/.test(value), /\b\d+$/.test(value)];
  const isDigit = (character = ""): boolean => character >= "0" && character <= "9";
  return index.has(
    value,
    (text, at) => !(opensWithNumber && isDigit(text[at - 1])) && !(endsWithNumber && isDigit(text[at + value.length])),
  );
}

function stringsOf(message: Message): string[] {
  if (message.role === "system" || (message.role === "note" && /^(?:compaction|branchSummary)$/.test(message.source)))
    return [];
  return message.content.flatMap((block) => {
    if (block.type === "toolCall") return [block.name, JSON.stringify(block.arguments)];
    return block.type === "text" ? block.text : block.type === "thinking" ? block.thinking : [];
  });
}

function spellingsOf(value: string): string[] {
  const escaped = JSON.stringify(value).slice(1, -1);
  const unescaped = value.replace(/\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g, (sequence) => JSON.parse(`"${sequence}"`));
  return [...new Set([value, escaped, unescaped])];
}
