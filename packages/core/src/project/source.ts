/** What the planner is told of a project's files. Paths are relative to the project, with `/`. Lines count from 1. */

export interface Declaration {
  name: string;
  /** The class, type or module that it belongs to, or empty. */
  owner: string;
  /** Its first line, with the comments above it; the line that has its name; and its last. */
  start: number;
  line: number;
  end: number;
  /** A checksum of the line that has its name, by which it is found again in a file that has changed. */
  mark: string;
}

export interface ProjectSource {
  /** The indexed files with this name, in any folder. */
  filesNamed(name: string): string[];
  declarationsNamed(name: string): (Declaration & { path: string })[];
  /** In the file's order. */
  declarationsIn(path: string): Declaration[];
  /** The file's lines as they are now. Undefined if it is gone, or may not be shown. */
  read(path: string): string[] | undefined;
}
