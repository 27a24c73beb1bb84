import type { Settings } from "@plimsoll/core/config/schema";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { MemoryJournal, sharedJournalPath } from "@plimsoll/engine/memory/memory-journal";
import { findIndividual, type Individual } from "@plimsoll/engine/persona/individual";
import { RootRefusal } from "@plimsoll/engine/persona/root";
import { personaPaths } from "@plimsoll/pi/persona-paths";

/** Whose memory is meant. It is plain data, so that it can be sent to a worker. */
export interface MemoryHome {
  agentDir: string;
  /** Session files. */
  paths: string[];
  /** In place of `persona.root` and `persona.individualKey`. */
  root?: string;
  individual?: string;
}

export interface PersonaPlace {
  settings: Settings;
  root: string;
  core: string | undefined;
  key: string;
}

export interface Journals extends PersonaPlace {
  shared: MemoryJournal;
  individual: Individual | undefined;
  /** The shared journal, then the individual's. */
  all: MemoryJournal[];
  /** Why the persona's root cannot be used. The rest of memory does not need it. */
  refusal: string | undefined;
}

export function personaPlace({ agentDir, root, individual }: MemoryHome): PersonaPlace {
  const { settings } = new SettingsFiles(agentDir, undefined).current();
  const paths = personaPaths(settings.persona, agentDir);
  return { settings, core: paths.core, root: root ?? paths.root, key: individual ?? settings.persona.individualKey };
}

/** A journal parses only what is new to it, so those in use are kept. */
let kept = new Map<string, MemoryJournal>();

export function journalsOf(home: MemoryHome): Journals {
  const place = personaPlace(home);
  const keep = (journal: MemoryJournal): MemoryJournal => kept.get(journal.path) ?? journal;
  const shared = keep(new MemoryJournal(sharedJournalPath(home.agentDir)));
  let individual: Individual | undefined;
  let refusal: string | undefined;
  try {
    const found = findIndividual(place.root, place.key);
    individual = found && { ...found, memory: keep(found.memory), growth: keep(found.growth) };
  } catch (error) {
    if (!(error instanceof RootRefusal)) throw error;
    refusal = error.message;
  }
  const all = individual ? [shared, individual.memory, individual.growth] : [shared];
  kept = new Map(all.map((journal) => [journal.path, journal]));
  return { ...place, shared, individual, all, refusal };
}
