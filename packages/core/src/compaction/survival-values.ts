import { PASTE_CHARACTERS } from "../fold/user-words.ts";
import { type Message, textOf } from "../history/message.ts";
import { quotedValues } from "./quoted-values.ts";
import { type Fate, type HeldText, LOST } from "./survival-text.ts";

/** `from` says who gave it, in `entryId`. */
export type ValueSurvival = Fate & { value: string; entryId: string; from: "user" | "assistant" | "summary" };

const LENGTH = { least: 3, most: 120 };
/** What no one can work out again: a URL, a hash, a ticket, a version or address, a port, an amount with its unit. */
const LITERAL =
  /https?:\/\/[^\s<>"'`)\]]*[\w/]|(?<![\w./-])(?:(?=[a-f-]{0,40}\d)(?=[\d-]{0,40}[a-f])[\da-f]{7,64}(?:-[\da-f]{4,12}){0,4}|[A-Z]{2,10}-\d{2,}|v?\d+(?:\.\d+){2,3}(?::\d+)?|(?:localhost:|[Pp]ort )\d{2,5}|\d+(?:\.\d+)? ?(?:ms|[KMG]i?B|px))(?![\w/-])/g;
/** A flag, a constant or an identifier of several words. */
const NAME =
  /(?<![\w./-])(?:--[a-z][\w-]+|[A-Za-z][A-Za-z\d]*(?:_[A-Za-z\d]+)+|[A-Za-z][a-z]+(?:[A-Z][a-z\d]+)+)(?![\w/-])/g;

const COMMAND = /^[\w./=-]+(?: [\w./:=@-]+)+$/;

/** A value without the marks that say what it is: `reset()` is `reset`, and `src/` is `src`. */
export function bareValue(value: string): string {
  return value.replace(/(?<=\w)(?:\(\)|\/)$/, "");
}

/**
 * The exact values that the conversation turned on: the user's, those that an earlier summary quoted, and the model's
 * literals and repeated commands. The names in its code stand in the files, and tool output holds thousands that nobody chose.
 */
export function valueSurvival(
  replaced: readonly Message[],
  isFile: (value: string) => boolean,
  held: readonly HeldText[],
): ValueSurvival[] {
  const found = new Map<string, Pick<ValueSurvival, "value" | "entryId" | "from"> & { matters: boolean }>();
  for (const message of replaced) {
    const from = giverOf(message);
    if (!from) continue;
    const text = textOf(message);
    const literals = new Set(text.match(LITERAL));
    const names = from === "user" ? (text.match(NAME) ?? []) : [];
    const quoted = quotedValues(text, () => true).filter(({ start }) => from === "user" || text[start] === "`");
    for (const value of new Set([...literals, ...names, ...quoted.map(({ value }) => bareValue(value))])) {
      if (value.length < LENGTH.least || value.length > LENGTH.most || isFile(value)) continue;
      const earlier = found.get(value.toLowerCase());
      const first = earlier ?? { value, entryId: message.id, from };
      const origin = from === "user" && first.from !== "user" ? { ...first, entryId: message.id, from } : first;
      const matters = from !== "assistant" || literals.has(value) || (earlier !== undefined && COMMAND.test(value));
      found.set(value.toLowerCase(), { ...origin, matters: matters || earlier?.matters === true });
    }
  }
  return [...found.values()].flatMap(({ matters, ...value }) => {
    if (!matters) return [];
    const place = held.find((candidate) => candidate.holds(value.value));
    return { ...value, ...(place ? { fate: "kept" as const, by: place.carrier } : LOST) };
  });
}

function giverOf(message: Message): ValueSurvival["from"] | null {
  // A paste's values are not the user's own choice.
  if (message.role === "user") return textOf(message).length > PASTE_CHARACTERS ? null : "user";
  if (message.role === "note") return message.source === "compaction" ? "summary" : null;
  return message.role === "assistant" ? "assistant" : null;
}
