import { type Quote, type Rope, textOfRope } from "../history/quote.ts";

export interface FilePath {
  /** Absolute and normalised, so that two spellings of one file meet. */
  key: string;
  /** As the model wrote it. */
  spelling: Rope;
}

/** Consecutive lines of a file. */
export interface Passage {
  /** The first line's number, from 1, where it is known. */
  start?: number;
  lines: Quote[];
}

/** What one exchange tells of one file. */
export type FileEvent =
  /** `searched` is for a search of many files, which the model did not choose one by one. */
  | { kind: "read" | "searched" | "written"; path: FilePath; passage: Passage; whole: boolean }
  | { kind: "edited"; path: FilePath; oldText: Quote; newText: Quote }
  /** Used without our learning any of its text: an image, a failed edit. */
  | { kind: "named"; path: FilePath }
  /** A command may have changed this file, or all under this folder. */
  | { kind: "changed"; path: FilePath }
  /** Output that may hold file text which cannot be placed, such as a diff. */
  | { kind: "printed"; command: Quote; lines: Quote[] };

const ABSOLUTE = /^(?:[/\\~]|[A-Za-z]:[/\\])/;

export function projectFolder(cwd: string): FilePath {
  return { key: normalise(cwd), spelling: [] };
}

/** Resolves a path by its text alone: a plan never looks at the disk. */
export function resolvePath(folder: FilePath, path: Quote): FilePath {
  const text = textOfRope([path]);
  if (ABSOLUTE.test(text)) return { key: normalise(text), spelling: [path] };
  const prefix = textOfRope(folder.spelling);
  const spelling = prefix === "" ? [path] : [...folder.spelling, prefix.endsWith("/") ? "" : "/", path];
  return { key: normalise(`${folder.key}/${text}`), spelling };
}

const HOME = /^(?:\/[A-Za-z]:)?\/(?:(?:home|Users)\/[^/]+|root)(?=\/|$)/;

/** A key as the project's own would start: with `~` spelled out, and a drive as `C:` if it was `c:` or Git Bash's `/c`. */
export function keyIn(project: FilePath, { key }: FilePath): string {
  if (/^\/~(?:\/|$)/.test(key)) return (HOME.exec(project.key)?.[0] ?? "/~") + key.slice(2);
  const drive = /^\/([A-Za-z]):/.exec(project.key);
  const start = /^\/([A-Za-z]):?(?=\/|$)/.exec(key);
  return drive && start && drive[1]?.toLowerCase() === start[1]?.toLowerCase() ? key.replace(start[0], drive[0]) : key;
}

function normalise(path: string): string {
  const segments: string[] = [];
  for (const segment of path.split(/[/\\]/)) {
    if (segment === "..") segments.pop();
    else if (segment !== "" && segment !== ".") segments.push(segment);
  }
  return `/${segments.join("/")}`;
}

export function baseName(path: FilePath): string {
  return path.key.slice(path.key.lastIndexOf("/") + 1);
}
