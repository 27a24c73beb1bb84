import { type Section, sizeOf } from "@plimsoll/core/fold/fold";
import { asPinned } from "@plimsoll/core/memory/sections";
import { asHabits } from "@plimsoll/core/persona/sections";
import type { StandingSource } from "@plimsoll/core/planner/additions";
import { addedSections, type Layout } from "@plimsoll/core/planner/layout";
import type { Level } from "@plimsoll/core/privacy/levels";

/** The pins, open agreements and habits of a recorded request, which a simulated fold adds again as a real one would. */
export function carriedPins(recorded: Layout, allowed: readonly Level[]): StandingSource {
  const standing = addedSections(recorded).filter(
    ({ record }) => record && !record.isLookup && allowed.includes(record.level),
  );
  const framed = (sections: Section[]): Section[] => [
    ...asPinned(sections.filter(({ kind, record }) => kind === "pin" || record?.state === "open")),
    ...asHabits(sections.filter(({ kind }) => kind === "habit")),
  ];
  return {
    missing({ layout }): Section[] {
      const shown = new Set(addedSections(layout).map(({ record }) => record?.id));
      return framed(standing.filter(({ record }) => !shown.has(record?.id)));
    },
    tokens: (count) => sizeOf(framed(standing), count),
  };
}
