import { dirname } from "node:path";
import type { MemoryEvent } from "@plimsoll/core/memory/event";
import { type MemoryState, reduce } from "@plimsoll/core/memory/reducer";
import { storedWordsIn } from "@plimsoll/core/memory/words";
import type { StoredWords } from "@plimsoll/core/planner/records";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { MemoryJournal, sharedJournalPath } from "@plimsoll/engine/memory/memory-journal";
import { listIndividuals } from "@plimsoll/engine/persona/individual";
import { personaPaths } from "@plimsoll/pi/persona-paths";
import { SessionMemory } from "@plimsoll/pi/session/memory-entries";
import { ProjectSessions } from "@plimsoll/pi/session/project-sessions";
import { readSession } from "@plimsoll/pi/session/read-session";
import type { OpenSession } from "../session/open-session.ts";

/**
 * Finds the pins and memories that a session's plans refer to. Nothing is read until one is asked for, and the
 * project's other sessions only if it is found nowhere else.
 */
export function storedWordsOf(session: OpenSession, agentDir: string): StoredWords {
  const { id, cwd = "" } = session.read.header ?? {};
  const shared = new MemoryJournal(sharedJournalPath(agentDir));
  const own = (): MemoryEvent[] => {
    const memory = new SessionMemory(id);
    readSession(session.path, (entry) => memory.add(entry));
    return memory.events;
  };
  const individuals = (): MemoryEvent[] => {
    const { root } = personaPaths(new SettingsFiles(agentDir, undefined).current().settings.persona, agentDir);
    return listIndividuals(root).flatMap(({ memory, growth }) => [...memory.read().events, ...growth.read().events]);
  };
  const lent = (): MemoryEvent[] =>
    [...new ProjectSessions(cwd).siblings(dirname(session.path), id, Number.POSITIVE_INFINITY)].flatMap(
      ({ events }) => events,
    );

  let known: { journal: readonly MemoryEvent[]; states: MemoryState[] } | undefined;
  return (eventId, field) => {
    const journal = unlessUnreadable(() => shared.read().events);
    if (known?.journal !== journal) known = { journal, states: [] };
    for (const [index, read] of [own, individuals, lent].entries()) {
      known.states[index] ??= reduce([...unlessUnreadable(read), ...journal]);
      const words = storedWordsIn(known.states[index], eventId, field);
      if (words !== undefined) return words;
    }
    return undefined;
  };
}

const NONE: readonly MemoryEvent[] = [];

/** The call still renders, with a stand-in for the words. */
function unlessUnreadable(read: () => readonly MemoryEvent[]): readonly MemoryEvent[] {
  try {
    return read();
  } catch {
    return NONE;
  }
}
