import { type FileState, fileStateOf, stampOf } from "./file-state.ts";
import type { EntryPlace, IndexedSession, Listing, SessionFormat, SessionSummary } from "./records.ts";
import { indexedText } from "./search-text.ts";
import type { ListingUpdate, SessionIndex, TextUpdate } from "./session-index.ts";

/** Bytes of entries whose text goes into one transaction, which then holds the lock for about a tenth of a second. */
const TEXT_BATCH_BYTES = 8 * 1024 * 1024;

export function emptySummary(): SessionSummary {
  const totals = { startedAt: 0, updatedAt: 0, calls: 0, cost: 0, peakTokens: 0 };
  const lists = { models: [], spendModels: [], curve: [], problems: [] };
  return { id: "", cwd: "", name: "", opening: "", parentPath: null, ...totals, ...lists };
}

/** Brings the list up to date for some files, reading only what was appended where nothing else changed. */
export function listFiles(index: SessionIndex, format: SessionFormat, paths: readonly string[]): void {
  const updates: ListingUpdate[] = [];
  for (const path of paths) {
    const before = index.session(path);
    const stamp = stampOf(path);
    if (!stamp) {
      if (before) index.remove(before.row);
    } else if (stamp.stamp !== before?.state.stamp) {
      const earlier = before ? index.listing(before) : null;
      try {
        const { state, grown } = fileStateOf(path, before?.state);
        const resumed = grown && earlier !== null;
        updates.push({ path, before, resumed, state, ...format.list(path, resumed ? earlier : null) });
      } catch (error) {
        const state: FileState = { ...stamp, checksum: 0 };
        updates.push({ path, before, resumed: false, state, listing: unreadable(error), added: [] });
      }
    }
  }
  if (updates.length > 0) index.saveListings(updates);
}

function unreadable(error: unknown): Listing {
  const message = `The file could not be read: ${error instanceof Error ? error.message : error}`;
  return {
    summary: { ...emptySummary(), problems: [{ line: 1, kind: "unreadable", message }] },
    spend: [],
    cursor: "",
  };
}

/** Makes one more batch of entries searchable, taking the sessions in order. Returns the paths that are unfinished. */
export function indexText(index: SessionIndex, format: SessionFormat, paths: readonly string[]): string[] {
  const updates: TextUpdate[] = [];
  let room = TEXT_BATCH_BYTES;
  let finished = 0;
  for (const path of paths) {
    const session = index.session(path);
    const places: EntryPlace[] = [];
    for (const place of session ? index.places(session.row, session.searchableEntries) : []) {
      places.push(place);
      room -= place.length;
      if (room <= 0) break;
    }
    if (session && places.length > 0) updates.push(...textUpdate(index, format, session, places));
    if (room <= 0) break;
    finished++;
  }
  if (updates.length > 0) index.saveTexts(updates);
  return paths.slice(finished);
}

function textUpdate(
  index: SessionIndex,
  format: SessionFormat,
  session: IndexedSession,
  places: EntryPlace[],
): TextUpdate[] {
  try {
    const texts = format.textsAt(session.path, places).map((entry) => indexedText(entry?.text ?? ""));
    return [{ row: session.row, from: session.searchableEntries, texts }];
  } catch {
    // The file went after it was listed. If it comes back, or is only unreadable, the next listing says so.
    index.remove(session.row);
    return [];
  }
}
