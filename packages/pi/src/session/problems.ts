/** Damage in a session file, and what it means for the reader and for Pi. */

export const MAX_LINE_BYTES = 256 * 1024 * 1024;
export const MAX_PROBLEMS = 100;
/** Of objects and arrays in one record. Much that reads a record is recursive. */
export const MAX_NESTING = 200;

const MESSAGES = {
  tornLine: "The last line is incomplete. It is read once the rest of it is written.",
  corruptLine: "This line is not a JSON record and was skipped. The entries around it are joined up.",
  gluedLine: "This line holds more than one record, or part of another. Whole records were recovered; Pi skips them.",
  oversizedLine: `This line is over ${MAX_LINE_BYTES / 1024 / 1024} MB and was skipped.`,
  nestedTooDeeply: `This record is nested more than ${MAX_NESTING} deep. What lies deeper was left out.`,
  missingHeader: "The file has no session header, so Pi will not open it. Its entries were read.",
  notASession: "No session header or entry was found: the file is empty, or is not a Pi session in UTF-8 JSON Lines.",
  repeatedHeader: "This is a second session header, and was skipped. The entries after it were read.",
  repeatedEntry: "This line repeats an earlier entry, and is counted once.",
  repeatedId: "This entry has the id of an earlier one. Both are kept; later entries follow the newer.",
  missingId: "Entries from here have no id and were read in file order. Pi would lose them on resume.",
  missingParent: "This entry's parent is not in the file, so it follows the one before. Pi would lose earlier history.",
  parentCycle: "This entry's parents form a cycle, which hangs Pi. It follows the entry before it instead.",
  unknownType:
    "This entry looks like a message, a summary or an edit, but Pi does not know its type or role. It is left out of every call, here and in Pi.",
  tooManyProblems: `There is more damage from here on; only the first ${MAX_PROBLEMS} problems are listed.`,
};

export type ProblemKind = keyof typeof MESSAGES;

export interface Problem {
  /** Counted from 1. */
  line: number;
  kind: ProblemKind;
  message: string;
}

export function problemAt(line: number, kind: ProblemKind): Problem {
  return { line, kind, message: MESSAGES[kind] };
}

export function report(problems: Problem[], line: number, kind: ProblemKind): void {
  if (problems.length > MAX_PROBLEMS) return;
  problems.push(problemAt(line, problems.length === MAX_PROBLEMS ? "tooManyProblems" : kind));
}
