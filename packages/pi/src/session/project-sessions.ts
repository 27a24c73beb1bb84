import type { MemoryEvent } from "@plimsoll/core/memory/event";
import { lentEvents } from "@plimsoll/core/memory/place";
import { fileHolds } from "@plimsoll/engine/removal/file-search";
import { listSessionFiles, type SessionFile } from "../locations.ts";
import { legibleHeader, MEMORY_ENTRY, projectOf, SessionMemory } from "./memory-entries.ts";
import { readSession } from "./read-session.ts";

/** Another session of the same project, and what it lends. */
export interface Sibling {
  path: string;
  /** Empty if its header cannot be read. */
  sessionId: string;
  events: MemoryEvent[];
  /** Why it lends nothing. A lost line may have been the one that corrected a record. */
  problem?: string;
}

/** A file with none of these holds no event, and is not parsed. */
export const MEMORY_MARKS = [MEMORY_ENTRY, "ds4-context-pin", "ds4-context-memory", "ds4-rebase-checkpoint"];

/** Reads the sessions that lie in one folder with a session, each again only when it has changed. */
export class ProjectSessions {
  readonly #project: string;
  readonly #read = new Map<string, { version: string; sibling: Sibling | undefined }>();

  constructor(cwd: string) {
    this.#project = projectOf(cwd);
  }

  /** The newest first. Each step reads one file, so that a caller can pause between them. */
  *siblings(folder: string, ownId: string | undefined, most: number): Generator<Sibling> {
    let count = 0;
    for (const file of listSessionFiles([folder]).sort((a, b) => b.modifiedAt - a.modifiedAt)) {
      if (count === most) return;
      const sibling = this.#siblingAt(file, ownId);
      if (!sibling) continue;
      count++;
      yield sibling;
    }
  }

  #siblingAt({ path, size, modifiedAt }: SessionFile, ownId: string | undefined): Sibling | undefined {
    const version = `${size} ${modifiedAt}`;
    const known = this.#read.get(path);
    if (known?.version === version) return known.sibling;
    const header = legibleHeader(path);
    const isOther = header && (header.id === ownId || projectOf(header.cwd) !== this.#project);
    const sibling =
      isOther || size === 0 ? undefined : { path, sessionId: header?.id ?? "", ...lentBy(path, header?.id) };
    this.#read.set(path, { version, sibling });
    return sibling;
  }
}

function lentBy(path: string, sessionId: string | undefined): Pick<Sibling, "events" | "problem"> {
  if (sessionId === undefined) return { events: [], problem: "its header cannot be read" };
  try {
    if (!fileHolds(path, MEMORY_MARKS)) return { events: [] };
    const memory = new SessionMemory(sessionId);
    const { problems } = readSession(path, (entry) => memory.add(entry));
    const damage = problems.find(({ kind }) => kind === "corruptLine" || kind === "gluedLine");
    return damage ? { events: [], problem: `line ${damage.line} is damaged` } : { events: lentEvents(memory.events) };
  } catch (error) {
    return { events: [], problem: (error as Error).message };
  }
}
