import type { Branch } from "../history/branch.ts";
import { type Quote, textOfRope } from "../history/quote.ts";
import type { Ranker } from "../ranking/contest.ts";
import { type FileEvent, type FilePath, keyIn, projectFolder } from "./file-event.ts";
import { KnownFile } from "./known-file.ts";
import { eventsOf, eventsOfNote } from "./tool-events.ts";
import { NEVER } from "./worth.ts";

/** A command's output that holds file text which cannot be placed. */
export interface Printout {
  command: Quote;
  /** Its lines, held like a file's. */
  text: KnownFile;
}

/** What a branch's exchanges have shown of the project's files. It takes each exchange once. */
export class Workspace {
  readonly files = new Map<string, KnownFile>();
  /** By command, so that running one again replaces its output. The latest comes last, and old ones are dropped. */
  readonly printouts = new Map<string, Printout>();
  /** By the position of a result: what its exchange showed or changed of files. */
  readonly touched = new Map<number, { kind: FileEvent["kind"]; file: KnownFile }[]>();
  readonly branch: Branch;
  /** What orders the candidates of a fold or a retrieval in place of their static scores, if anything does. */
  readonly ranker: () => Ranker | undefined;
  readonly #project: FilePath;
  /** The keys of the folders that hold a known file, at any depth. */
  readonly #folders = new Set<string>();
  #read = 0;

  constructor(branch: Branch, cwd: string, ranker: Workspace["ranker"] = () => undefined) {
    this.branch = branch;
    this.ranker = ranker;
    this.#project = projectFolder(cwd);
  }

  /** Takes the messages that the branch has gained. */
  catchUp(): this {
    for (; this.#read < this.branch.length; this.#read++) {
      const at = this.#read;
      const exchange = this.branch.exchangeAt(at);
      const events = exchange ? eventsOf(exchange, this.#project) : eventsOfNote(this.branch.at(at), this.#project);
      for (const event of events) this.#apply(event, at);
    }
    return this;
  }

  /** The files that were used or turned up from a call on, which a long session has far fewer of than `files`. */
  filesSince(step: number): KnownFile[] {
    const files = new Set<KnownFile>();
    for (let at = this.#read - 1; at >= 0 && this.branch.stepAt(at) >= step; at--) {
      for (const { file } of this.touched.get(at) ?? []) files.add(file);
    }
    return [...files].reverse();
  }

  #apply(event: FileEvent, at: number): void {
    if (event.kind === "changed") {
      this.#doubt(keyIn(this.#project, event.path), at);
      return;
    }
    if (event.kind === "printed") {
      this.#print(event, at);
      return;
    }
    const file = this.#fileAt(event.path);
    const touched = this.touched.get(at) ?? [];
    touched.push({ kind: event.kind, file });
    this.touched.set(at, touched);
    if (event.kind === "searched") file.matchedAt = at;
    else Object.assign(file, { path: event.path, usedAt: at });
    if (event.kind === "edited") file.edit(event.oldText, event.newText, at);
    else if (event.kind !== "named") file.see(event.passage, event.whole, at);
    if (event.kind === "edited" || event.kind === "written") file.modifiedAt = at;
  }

  #fileAt(path: FilePath): KnownFile {
    const key = keyIn(this.#project, path);
    const known = this.files.get(key);
    if (known) return known;
    for (const { index } of key.matchAll(/\//g)) this.#folders.add(key.slice(0, index + 1));
    const file = new KnownFile(path);
    this.files.set(key, file);
    return file;
  }

  /** The file with this key may have changed, or all under this folder. */
  #doubt(key: string, at: number): void {
    this.files.get(key)?.changedBy(at);
    const folder = key.endsWith("/") ? key : `${key}/`;
    if (!this.#folders.has(folder)) return;
    for (const [name, file] of this.files) if (name.startsWith(folder)) file.changedBy(at);
  }

  #print({ command, lines }: Extract<FileEvent, { kind: "printed" }>, at: number): void {
    const text = new KnownFile(this.#project);
    text.see({ start: 1, lines }, true, at);
    text.usedAt = at;
    const script = textOfRope([command]);
    this.printouts.delete(script);
    this.printouts.set(script, { command, text });
    for (const [older, printout] of this.printouts) {
      if (this.branch.stepAt(at) - this.branch.stepAt(printout.text.usedAt) < NEVER) break;
      this.printouts.delete(older);
    }
  }
}
