import { withheldTest } from "../removal/withheld-entries.ts";
import { type FileState, fileStateOf, stampOf } from "./file-state.ts";
import type { EntryPlace, EntryText, IndexedSession, Listing, SessionFormat, SessionSummary } from "./records.ts";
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
  const isWithheld = withheldTest(index.path);
  for (const path of paths) {
    const before = index.session(path);
    const stamp = stampOf(path);
    if (!stamp) {
      if (before) index.remove(before.row);
    } else if (stamp.stamp !== before?.state.stamp) {
      const earlier = before ? index.listing(before) : null;
      try {
        const { state, grown } = fileStateOf(path, before?.state);
        const resumed = grown && earlier !== null && format.canResume(path, earlier);
        updates.push({ path, before, resumed, state, ...format.list(path, resumed ? earlier : null, isWithheld) });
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
  const isWithheld = withheldTest(index.path);
  let room = TEXT_BATCH_BYTES;
  let taken = 0;
  for (const path of paths) {
    if (room <= 0) break;
    taken++;
    const session = index.session(path);
    if (!session) continue;
    const places: EntryPlace[] = [];
    for (const place of index.places(session.row, session.searchableEntries)) {
      places.push(place);
      room -= place.length;
      if (room <= 0) break;
    }
    const entries = textsOrNull(format, path, places);
    // A file that went or changed after it was listed is forgotten, so that the next scan lists it afresh.
    if (!entries) index.remove(session.row);
    else
      updates.push({
        row: session.row,
        from: session.searchableEntries,
        texts: entries.map(({ text }, at) => (isWithheld(places[at] as EntryPlace) ? "" : indexedText(text))),
      });
  }
  index.saveTexts(updates);
  // Asked of the index, since another process may have saved a different share of the same session.
  return paths.filter((path, position) => position >= taken || !isSearchable(index.session(path)));
}

export function isSearchable(session: IndexedSession | undefined): boolean {
  return !session || session.searchableEntries >= session.entries;
}

/** Null unless every entry is still in its place. */
export function textsOrNull(format: SessionFormat, path: string, places: readonly EntryPlace[]): EntryText[] | null {
  try {
    const texts = format.textsAt(path, places);
    return texts.every((text) => text !== null) ? texts : null;
  } catch {
    return null;
  }
}
