import type { CountTokens } from "@plimsoll/core/fold/excerpt";
import { type Section, sizeOf } from "@plimsoll/core/fold/fold";
import { type Growth, loadedTraits, maySee } from "@plimsoll/core/persona/growth";
import { asHabits, sectionOfTrait, traitWordsIn } from "@plimsoll/core/persona/sections";
import type { Occasion, StandingSource } from "@plimsoll/core/planner/additions";
import { addedSections } from "@plimsoll/core/planner/layout";
import type { LiveSession } from "../live-session.ts";
import type { Persona } from "./live-persona.ts";

/** Puts stable traits into a live session's requests. A new one is added where it arises, so the cached prefix stands. */
export class HabitSections implements StandingSource {
  readonly #session: LiveSession;
  #known: { inputs: unknown[]; sections: Section[] } | undefined;
  #ofPlan: Section[] | undefined;

  constructor(session: LiveSession) {
    this.#session = session;
  }

  missing({ layout }: Occasion): Section[] {
    const sections = this.#sections();
    const shown = sections.length === 0 ? [] : addedSections(layout).map(({ record }) => record?.id);
    return asHabits(sections.filter(({ record }) => !shown.includes(record?.id)));
  }

  tokens(count: CountTokens): number {
    return sizeOf(asHabits(this.#sections()), count);
  }

  isRevoked({ record: shown }: Section): boolean {
    return !this.#sections().some(({ record }) => record?.eventId === shown?.eventId);
  }

  words(eventId: string, field: string): string | undefined {
    return this.#fromGrowth((growth) => traitWordsIn(growth, eventId, field));
  }

  /** A plan asks once for each trait and never yields, so it looks at the settings and the journal only once. */
  #sections(): Section[] {
    if (this.#ofPlan) return this.#ofPlan;
    this.#ofPlan = this.#read();
    queueMicrotask(() => {
      this.#ofPlan = undefined;
    });
    return this.#ofPlan;
  }

  #read(): Section[] {
    const sections = this.#fromGrowth((growth, { core }) => {
      if (growth.traits.length === 0) return [];
      const { privacy } = this.#session;
      const view = privacy.isOn ? privacy.view() : undefined;
      const inputs = [growth, core, view, view?.revision];
      if (this.#known?.inputs.every((input, at) => input === inputs[at])) return this.#known.sections;
      const traits = loadedTraits(growth, core).filter((trait) => !view || maySee(view, trait));
      this.#known = { inputs, sections: traits.map(sectionOfTrait) };
      return this.#known.sections;
    });
    return sections ?? [];
  }

  /** A journal that cannot be read costs its traits, and no call. */
  #fromGrowth<Result>(read: (growth: Growth, persona: Persona) => Result): Result | undefined {
    const persona = this.#session.persona.current();
    try {
      return persona && read(this.#session.persona.growth(persona), persona);
    } catch (error) {
      this.#session.fault(`No habits are sent: ${(error as Error).message}`);
      return undefined;
    }
  }
}
