import { closeSync, fstatSync, openSync } from "node:fs";
import { crc32 } from "node:zlib";
import { recordsFrom } from "./later-records.ts";
import { bytesAt } from "./lines.ts";
import { MAX_PROBLEMS, type Problem } from "./problems.ts";

export interface SessionHeader {
  /** Empty where the header has none, as is `cwd`. */
  id: string;
  version: number;
  time: number;
  cwd: string;
  /** The path of the file that this one was forked from. */
  parentSession: string | null;
  /** Only in another runtime's file, such as the reference adapter's. */
  format?: string;
}

/** Where a read stopped. Plain JSON, which grows by about five bytes an entry. */
export interface Cursor {
  offset: number;
  /** The line that `offset` is on. */
  line: number;
  /** Records since the header, lost ones included: format 1 refers to entries by this number. */
  ordinal: number;
  /** The file's last entry, which Pi resumes from, by the id that it was given and the id in its record. */
  last: { id: string; rawId: string } | null;
  /** Whether a record was lost since that entry. */
  afterLoss: boolean;
  /** The first ids that entries name as their parent and that are not in the file. They may yet be appended. */
  absentParents: string[];
  /** An `IdSieve` of the entries that have been read. */
  ids: string;
  header: SessionHeader | null;
  /** From oh-my-pi's line above the header. */
  title: string;
  problems: Problem[];
  /** The file as it was at the read. */
  file: { size: number; modifiedAt: number; fingerprint: number };
}

export function startCursor(): Cursor {
  const file = { size: 0, modifiedAt: 0, fingerprint: 0 };
  return {
    offset: 0,
    line: 1,
    ordinal: 0,
    last: null,
    afterLoss: false,
    absentParents: [],
    ids: "",
    header: null,
    title: "",
    problems: [],
    file,
  };
}

const FINGERPRINT_BYTES = 4096;

/** A checksum of both ends of the file's first `length` bytes. */
export function fingerprintOf(fd: number, length: number): number {
  const size = Math.min(length, FINGERPRINT_BYTES);
  return crc32(bytesAt(fd, length - size, size), crc32(bytesAt(fd, 0, size)));
}

/** Whether a read can go on from the cursor, or must start again. Throws if the file is gone. */
export function changeSince(path: string, cursor: Cursor): "none" | "appended" | "rewritten" {
  return withFile(path, (fd) => {
    const { size, mtimeMs } = fstatSync(fd);
    if (size < cursor.file.size || fingerprintOf(fd, cursor.offset) !== cursor.file.fingerprint) return "rewritten";
    if (size > cursor.file.size)
      return splitsLine(fd, cursor.offset) || relinks(fd, cursor, size) ? "rewritten" : "appended";
    return mtimeMs === cursor.file.modifiedAt ? "none" : "rewritten";
  });
}

/** Whether what was appended holds the parent of an entry that has been read. */
function relinks(fd: number, cursor: Cursor, size: number): boolean {
  if (cursor.absentParents.length === 0) return false;
  const appended = recordsFrom(fd, cursor, size);
  return cursor.absentParents.length >= MAX_PROBLEMS || cursor.absentParents.some((id) => appended.has(id));
}

/** A last line without a line feed was read as whole. If it has since grown, it has to be read again. */
function splitsLine(fd: number, offset: number): boolean {
  return offset > 0 && !/[\r\n]/.test(bytesAt(fd, offset - 1, 2).toString("latin1"));
}

export function withFile<Result>(path: string, use: (fd: number) => Result): Result {
  const fd = openSync(path, "r");
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}
