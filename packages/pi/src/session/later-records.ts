/** Pi finds an entry's parent by its id, wherever it is in the file. These find one that comes after its child. */

import { asText, type Fields } from "./fields.ts";
import { bytesAt, linesOf } from "./lines.ts";
import { parseRecord } from "./records.ts";

export interface LaterRecord {
  id: string;
  parentId: string;
  line: number;
  offset: number;
  length: number;
}

/** The records from an offset, which is on line `line`, by id. Of two with one id, it is the first. */
export function recordsFrom(fd: number, from: { offset: number; line: number }, to: number): Map<string, LaterRecord> {
  const records = new Map<string, LaterRecord>();
  let { line } = from;
  for (const { bytes, offset, length } of linesOf(fd, from.offset, to)) {
    const raw = bytes && parseRecord(bytes);
    const id = raw?.type === "session" ? "" : asText(raw?.id);
    if (id && !records.has(id)) records.set(id, { id, parentId: asText(raw?.parentId), line, offset, length });
    line++;
  }
  return records;
}

export function fieldsOf(fd: number, { offset, length }: LaterRecord): Fields | null {
  return parseRecord(bytesAt(fd, offset, length));
}

/** Those of a record's ancestors that are yet to be read, oldest first. None if it is its own ancestor. */
export function unreadAncestors(
  raw: Fields,
  later: ReadonlyMap<string, LaterRecord>,
  isRead: (id: string) => boolean,
): LaterRecord[] {
  const ancestors = new Set<LaterRecord>();
  for (let id = asText(raw.parentId); !isRead(id); ) {
    if (id === raw.id) return [];
    const record = later.get(id);
    if (!record || ancestors.has(record)) break;
    ancestors.add(record);
    id = record.parentId;
  }
  return [...ancestors].reverse();
}
