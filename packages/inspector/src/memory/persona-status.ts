import { reduce } from "@plimsoll/core/memory/reducer";
import { growthOf, loadedTraits } from "@plimsoll/core/persona/growth";
import { type Stability, stabilityOf, type Totals } from "@plimsoll/core/persona/maturity";
import { readCore } from "@plimsoll/engine/persona/core-file";
import { type Identity, listIndividuals } from "@plimsoll/engine/persona/individual";
import { type MemoryHome, personaPlace } from "./journals.ts";

/** Ids and counts, and none of what is remembered. */
export interface PersonaStatus {
  enabled: boolean;
  root: string;
  core: string;
  /** The one that new sessions belong to. */
  key: string;
  individuals: {
    key: string;
    identity: Identity;
    maturity: Totals;
    stability: Stability;
    memories: number;
    traits: number;
    loadedTraits: number;
    evidence: number;
  }[];
}

export function personaStatus(home: MemoryHome): PersonaStatus {
  const { settings, root, key, core: corePath } = personaPlace(home);
  const found = listIndividuals(root);
  const core = readCore(corePath);
  const individuals = found.map((individual) => {
    const growth = growthOf(individual.growth.read().events);
    return {
      key: individual.key,
      identity: individual.identity,
      maturity: growth.maturity,
      stability: stabilityOf(settings.persona.stabilityMode, growth.maturity),
      memories: reduce(individual.memory.read().events).records.size,
      traits: growth.traits.length,
      loadedTraits: loadedTraits(growth, core).length,
      evidence: growth.evidence.size,
    };
  });
  return { enabled: settings.persona.enabled, root, core: core.id, key, individuals };
}
