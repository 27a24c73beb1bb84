import type { Source } from "@plimsoll/core/memory/record";
import { fileHolds, spellings } from "@plimsoll/engine/removal/file-search";
import type { WithheldEntry } from "@plimsoll/engine/removal/withheld-entries";
import { entryText } from "@plimsoll/pi/session/entry-text";
import { readSession } from "@plimsoll/pi/session/read-session";
import { sessionKey } from "../library/listed-session.ts";
import type { Removal } from "./memory-views.ts";
import { fileIsLegible, titleIn } from "./session-holding.ts";

interface Sought {
  ids: readonly string[];
  words: readonly string[];
  sources: readonly Source[];
}

interface Trace {
  session: Removal["sessions"][number];
  entries: WithheldEntry[];
}

/** The session files that still have some records' words, and the entries that they are in. */
export function sessionTraces(paths: readonly string[], sought: Sought): Trace[] {
  const names = [...sought.ids, ...sought.sources.flatMap(({ entryId }) => entryId ?? [])];
  const clues = [...names.map((name) => JSON.stringify(name)), ...sought.words.map(plainestPart)];
  return paths.filter((path) => fileIsLegible(path) && fileHolds(path, clues)).flatMap((path) => traceIn(path, sought));
}

/** The longest run that every writer of JSON leaves as it is. */
function plainestPart(text: string): string {
  return text.split(/[^ -~]|["\\/<>&']/).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

function traceIn(path: string, { ids, words, sources }: Sought): Trace[] {
  const needles = spellings(words);
  const cited = new Set(sources.map(({ entryId }) => entryId));
  const found: { id: string; length: number; hasWords: boolean; isMessage: boolean }[] = [];
  const { header } = readSession(path, (entry, { length }) => {
    const { text } = entryText(entry);
    const isEvent = entry.type === "custom" && text.split("\n").some((value) => ids.includes(value));
    const hasWords = isEvent || needles.some((needle) => text.includes(needle));
    if (hasWords || cited.has(entry.id)) found.push({ id: entry.id, length, hasWords, isMessage: !!entry.message });
  });
  const sessionId = header?.id ?? "";
  // Another session may use a source's entry id for something else.
  const isSource = (id: string): boolean => sources.some((each) => each.entryId === id && each.sessionId === sessionId);
  const entries = found.filter(({ id, hasWords }) => hasWords || isSource(id));
  // A damaged line has no entry.
  if (entries.length === 0 && !fileHolds(path, needles)) return [];
  const entryId = entries.find(({ isMessage }) => isMessage)?.id ?? null;
  return [
    {
      session: { path, key: sessionKey(path), id: sessionId, title: titleIn(path), entryId },
      entries: entries.map(({ id, length }) => ({ sessionId, id, length })),
    },
  ];
}
