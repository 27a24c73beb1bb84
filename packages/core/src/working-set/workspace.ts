import type { Branch } from "../history/branch.ts";
import { type Quote, textOfRope } from "../history/quote.ts";
import type { Ranker } from "../ranking/contest.ts";
import { type FileEvent, type FilePath, keyIn, projectFolder } from "./file-event.ts";
import { KnownFile } from "./known-file.ts";
import { eventsOf, eventsOfNote } from "./tool-events.ts";

/** A command's output that holds file text which cannot be placed. */
export interface Printout {
  command: Quote;
  /** Its lines, held like a file's. */
  text: KnownFile;
}

/** What a branch's exchanges have shown of the project's files. It takes each exchange once. */
export class Workspace {
  readonly files = new Map<string, KnownFile>();
  /** By command, so that running one again replaces its output. */
  readonly printouts = new Map<string, Printout>();
  /** By the position of a result: what its exchange showed or changed of files. */
  readonly touched = new Map<number, { kind: FileEvent["kind"]; file: KnownFile }[]>();
  readonly branch: Branch;
  /** What orders the candidates of a fold or a retrieval in place of their static scores, if anything does. */
  readonly ranker: () => Ranker | undefined;
  readonly #project: FilePath;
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

  #apply(event: FileEvent, at: number): void {
    if (event.kind === "changed") {
      const key = keyIn(this.#project, event.path);
      for (const [name, file] of this.files) if (name === key || name.startsWith(`${key}/`)) file.changedBy(at);
      return;
    }
    if (event.kind === "printed") {
      const text = new KnownFile(this.#project);
      text.see({ start: 1, lines: event.lines }, true, at);
      text.usedAt = at;
      this.printouts.set(textOfRope([event.command]), { command: event.command, text });
      return;
    }
    const key = keyIn(this.#project, event.path);
    const file = this.files.get(key) ?? new KnownFile(event.path);
    this.files.set(key, file);
    const touched = this.touched.get(at) ?? [];
    touched.push({ kind: event.kind, file });
    this.touched.set(at, touched);
    if (event.kind === "searched") file.matchedAt = at;
    else Object.assign(file, { path: event.path, usedAt: at });
    if (event.kind === "edited") file.edit(event.oldText, event.newText, at);
    else if (event.kind !== "named") file.see(event.passage, event.whole, at);
    if (event.kind === "edited" || event.kind === "written") file.modifiedAt = at;
  }
}
