/** The paths and symbols that a request names. One generic word names nothing. */

import { partsOf } from "../retrieval/terms.ts";

export type Mention =
  | { kind: "path"; text: string; line?: number }
  /** `owner` is what stood before it, as in `Cart.total` or `cart::total`. A generic name counts only with its owner. */
  | { kind: "symbol"; text: string; owner: string; isGeneric: boolean };

/** Of a longer request, the start and the end say what is wanted. */
const READ_CHARACTERS = 4000;
const MOST_MENTIONS = 24;

/** Files and skills that Pi put into the message are not the user's asking. */
const ATTACHED = /<(file|skill) name="[^\n<>]*>[\s\S]*?(?:<\/\1>|$)/g;
const PASTED = /```[\s\S]*?(?:```|$)/g;
const QUOTED_PATH = /[`"']([^`"'\n]{1,200}\.\w{1,10})[`"']/g;
const WORD = /[^\s`"'“”‘’<>|,;*，。、：；？！（）「」]+/g;
const LINE = /^(?::|#L|\(|["'`]?,? (?:at |on |around |near )?line )(\d{1,7})/;
const PATH = /^[([{@]*(.*?[\p{L}\p{N}_]\.[A-Za-z]\w{0,9}|[^:#]*[/\\][\w.-]*\w)(?=$|[^\w/\\.-]|\.+$)/u;
const NAME = /[A-Za-z_$][\w$]*(?:(?:\.|::|#|->)[A-Za-z_$][\w$]*)*/g;

export function mentionsIn(request: string): Mention[] {
  const whole = request.replace(ATTACHED, "\n");
  const half = READ_CHARACTERS / 2;
  const ends = (text: string): string =>
    text.length > READ_CHARACTERS ? `${text.slice(0, half)}\n${text.slice(-half)}` : text;
  const prose = ends(whole.replace(PASTED, "\n"));
  // Pasted code is full of names. Only a place, as an error gives one, points at something.
  const places = pathsIn(ends(whole.match(PASTED)?.join("\n") ?? "")).filter(({ line }) => line !== undefined);
  const all = [...pathsIn(prose), ...symbolsIn(prose), ...places];
  return [...new Map(all.map((mention) => [JSON.stringify(mention), mention])).values()].slice(0, MOST_MENTIONS);
}

function pathsIn(text: string): Extract<Mention, { kind: "path" }>[] {
  const spaced = [...text.matchAll(QUOTED_PATH)].flatMap(({ 1: path }) => (path?.includes(" ") ? path : []));
  const words = [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const [found, path] = (word.length <= 300 && !/^\W*https?:/.test(word) && PATH.exec(word)) || [];
    if (!found || !path) return [];
    const line = LINE.exec(text.slice(index + found.length, index + found.length + 30))?.[1];
    return { kind: "path" as const, text: path, line: line ? Number(line) : undefined };
  });
  return [...spaced.map((path) => ({ kind: "path" as const, text: path })), ...words];
}

function symbolsIn(text: string): Mention[] {
  return [...text.matchAll(NAME)].flatMap(({ 0: written, index }): Mention[] => {
    const [before = "", after] = [text[index - 1], text.slice(index + written.length, index + written.length + 2)];
    if (/[/\\]/.test(before) || /^[/\\]/.test(after)) return [];
    const [name = "", owner = ""] = written.split(/\.|::|#|->/).reverse();
    const isMarkedAsCode = after === "()" || (before === "`" && after.startsWith("`") && /^[A-Z][a-z]/.test(name));
    const isGeneric = partsOf(name).length < 2 && !isMarkedAsCode;
    return isGeneric && owner === "" ? [] : [{ kind: "symbol", text: name, owner, isGeneric }];
  });
}
