import type { Settings } from "../config/schema.ts";
import type { MemoryEvent } from "../memory/event.ts";

/** Independent events, the sessions that they come from, and reflection passes. */
export interface Totals {
  events: number;
  sessions: number;
  passes: number;
}

export type StabilityMode = Settings["persona"]["stabilityMode"];
export type Stability = Exclude<StabilityMode, "auto">;

/** What it takes to make a trait stable, and to unseat one. The passes are those after the first. */
export const THRESHOLDS: Record<Stability, Totals> = {
  variable: { events: 2, sessions: 1, passes: 1 },
  normal: { events: 3, sessions: 2, passes: 1 },
  stubborn: { events: 6, sessions: 4, passes: 3 },
};

const NORMAL_FROM: Totals = { events: 20, sessions: 3, passes: 3 };
const STUBBORN_FROM: Totals = { events: 80, sessions: 10, passes: 12 };

export function reaches(totals: Totals, needed: Totals): boolean {
  return totals.events >= needed.events && totals.sessions >= needed.sessions && totals.passes >= needed.passes;
}

export function stabilityOf(mode: StabilityMode, maturity: Totals): Stability {
  if (mode !== "auto") return mode;
  if (reaches(maturity, STUBBORN_FROM)) return "stubborn";
  return reaches(maturity, NORMAL_FROM) ? "normal" : "variable";
}

/** An individual's lifetime totals, from the events of its growth journal. */
export function maturityOf(events: readonly MemoryEvent[]): Totals {
  const reflections = events.filter((event) => event.op === "reflect");
  const lived = reflections.filter(({ meaningful }) => meaningful.length > 0);
  return {
    events: new Set(lived.flatMap(({ meaningful }) => meaningful)).size,
    sessions: new Set(lived.map(({ sessionId }) => sessionId)).size,
    passes: new Set(reflections.filter(({ isPass }) => isPass).map(({ id }) => id)).size,
  };
}
