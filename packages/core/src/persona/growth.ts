import type { MemoryEvent } from "../memory/event.ts";
import { isKind, type RecordOf } from "../memory/record.ts";
import { reduce } from "../memory/reducer.ts";
import type { FilteredHistory } from "../privacy/filtered-history.ts";
import type { Core } from "./core-text.ts";
import { maturityOf, reaches, type Totals } from "./maturity.ts";

export type Trait = RecordOf<"trait">;
export type Habit = Trait["content"];
export type Evidence = RecordOf<"evidence">;

/** What an individual's growth journal comes to. */
export interface Growth {
  /** Oldest first, those that the user revoked included. */
  traits: Trait[];
  /** By id. What was revoked or removed is not here. */
  evidence: Map<string, Evidence>;
  maturity: Totals;
  /** The messages that have been reflected on. */
  read: Set<string>;
}

export const LEAST_CONFIDENCE = 0.75;
const MOST_TRAITS = 12;
const MOST_CHARACTERS = 1200;

export function growthOf(events: readonly MemoryEvent[]): Growth {
  const records = [...reduce(events).records.values()];
  const evidence = records.filter((record) => isKind(record, "evidence")).filter(({ status }) => status === "active");
  return {
    traits: records.filter((record) => isKind(record, "trait")),
    evidence: new Map(evidence.map((each) => [each.id, each])),
    maturity: maturityOf(events),
    read: new Set(events.flatMap((event) => (event.op === "reflect" ? event.read : []))),
  };
}

/** Why a trait may not reach the model, as a clause. Undefined if it may. */
export function whyUnloaded({ status, content }: Trait, growth: Growth, core: Core): string | undefined {
  if (status !== "active") return "it was revoked";
  if (content.core !== core.id) return `it awaits review against the core ${core.id}`;
  if (content.misfit) return content.misfit;
  if (content.stage !== "stable") return `it is ${content.stage === "candidate" ? "a candidate" : content.stage}`;
  return faultOf(content, growth, core);
}

/** The stable traits that fit the budget, oldest first, so that a new one never displaces another. */
export function loadedTraits(growth: Growth, core: Core): Trait[] {
  const loaded: Trait[] = [];
  let room = MOST_CHARACTERS;
  for (const trait of growth.traits) {
    const size = traitLine(trait.content).length + 1;
    if (loaded.length === MOST_TRAITS || size > room || whyUnloaded(trait, growth, core)) continue;
    loaded.push(trait);
    room -= size;
  }
  return loaded;
}

export function traitLine({ situation, text }: Habit): string {
  return `- ${situation}: ${text}`;
}

export type Viewer = Pick<FilteredHistory, "policy" | "text">;

/** Whether privacy lets a trait out whole. */
export function maySee(viewer: Viewer, { content }: Trait): boolean {
  const line = traitLine(content);
  return viewer.policy.allowed.includes(content.level ?? "normal") && viewer.text(line) === line;
}

/** The stage that a habit's evidence earns it. `growth` includes the pass that is under way. */
export function settled(habit: Habit, growth: Growth, needed: Totals): Habit {
  if (habit.stage === "retired") return habit;
  const [supports, opposes] = [habit.supports, habit.opposes].map((ids) =>
    ids.filter((id) => growth.evidence.has(id)),
  ) as [string[], string[]];
  const stage = (stage: Habit["stage"]): Habit => ({ ...habit, supports, opposes, stage });
  const { passes } = growth.maturity;
  const against = openCounterevidence(habit, growth, needed);
  const firstAgainst = Math.min(...against.map(({ content }) => content.pass));
  if (supports.length === 0 || reaches(totalsOf(against, passes - firstAgainst), needed)) return stage("retired");
  if (habit.stage === "stable" && supports.length === habit.supports.length) return stage("stable");
  if (against.length > 0) return stage("disputed");
  const isEarned = reaches(totalsOf(evidenceOf(supports, growth), passes - habit.pass), needed);
  return stage(isEarned && habit.confidence >= LEAST_CONFIDENCE && !habit.misfit ? "stable" : "candidate");
}

/** A habit judged against a new core. Its stage and wording stay. Whether the two conflict is a model's to say. */
export function reviewed(habit: Habit, growth: Growth, core: Core, needed: Totals, conflicts: boolean): Habit {
  const isOpposed = openCounterevidence(habit, growth, needed).length > 0;
  const misfit =
    faultOf(habit, growth, core) ??
    (conflicts ? `it conflicts with the core ${core.id}` : undefined) ??
    (isOpposed ? "it had open counterevidence when the core changed" : undefined);
  return { ...habit, core: core.id, misfit };
}

function faultOf({ dimension, supports }: Habit, { evidence }: Growth, core: Core): string | undefined {
  if (!core.dimensions.some((each) => each === dimension)) return `the core ${core.id} does not allow ${dimension}`;
  return supports.every((id) => evidence.has(id)) ? undefined : "some of its evidence is gone";
}

/** An objection is resolved once the habit has since been supported as much as promotion takes. */
function openCounterevidence(habit: Habit, growth: Growth, needed: Totals): Evidence[] {
  const supports = evidenceOf(habit.supports, growth);
  return evidenceOf(habit.opposes, growth).filter((objection) => {
    const later = supports.filter(({ content }) => content.saidAt > objection.content.saidAt);
    return !reaches(totalsOf(later, needed.passes), needed);
  });
}

export function evidenceOf(ids: readonly string[], { evidence }: Growth): Evidence[] {
  return ids.flatMap((id) => evidence.get(id) ?? []);
}

/** Neither several quotations of one message nor the same words said again are independent. */
function totalsOf(evidence: readonly Evidence[], passes: number): Totals {
  const byMessage = new Map(evidence.map((each) => [each.content.event, each]));
  const independent = [...new Map([...byMessage.values()].map((each) => [gist(each.content.text), each])).values()];
  const sessions = new Set(independent.map(({ revisions }) => revisions[0]?.sources[0]?.sessionId));
  return { events: independent.length, sessions: sessions.size, passes };
}

/** The same for texts that differ only in case, spacing and punctuation. */
export function gist(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}
