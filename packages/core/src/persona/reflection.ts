/** Turns what a model claims into events. The model proposes; each rule of growth is applied here. */

import type { Change, MemoryEvent } from "../memory/event.ts";
import type { Source } from "../memory/record.ts";
import { reduce } from "../memory/reducer.ts";
import { newRecordId, type Stamper, stamp } from "../memory/stamp.ts";
import type { Level } from "../privacy/levels.ts";
import { isSameJson } from "../privacy/strings.ts";
import { type Growth, gist, growthOf, type Habit, LEAST_CONFIDENCE, reviewed, settled } from "./growth.ts";
import { type StabilityMode, stabilityOf, THRESHOLDS } from "./maturity.ts";
import { bearingSchema, type Findings, type Material, proposalSchema } from "./reflection-prompt.ts";
import type { Remark } from "./remarks.ts";

export interface Reflection extends Material {
  findings: Findings;
  sessionId: string;
  mode: StabilityMode;
  /** The highest level that the model was shown. All that it wrote inherits that. */
  level: Level;
  /** Whether text that the model wrote may be stored. */
  mayRetain(text: string): boolean;
}

const LEAST_MEANINGFUL = 0.9;
const MOST_NEW_HABITS = 3;
const SCOPE = { kind: "individual" } as const;
const BY_AGENT: Source[] = [{ speaker: "agent", via: "reflection" }];

/** `events` is the growth journal as it is now, which another process may have added to since the model was asked. */
export function reflectionEvents(
  reflection: Reflection,
  events: readonly MemoryEvent[],
  stamper: Stamper,
): MemoryEvent[] {
  const before = growthOf(events);
  const habits = new Habits(reflection, before, stamper);
  const unread = reflection.remarks.filter(({ event }) => !before.read.has(event));
  const meaningful = new Set<string>();
  const changes: Change[] = [];
  for (const observation of reflection.findings.observations) {
    const remark = reflection.remarks[observation.message - 1];
    if (!remark || !unread.includes(remark) || observation.origin !== "user_statement") continue;
    if (!remark.sentences.join(" ").includes(observation.quote)) continue;
    if (observation.meaningful >= LEAST_MEANINGFUL) meaningful.add(remark.event);
    changes.push(...habits.evidenceFrom(observation, remark));
  }
  const isPass = changes.length > 0;
  const read = unread.map(({ event }) => event);
  const { sessionId } = reflection;
  changes.push({ op: "reflect", target: stamper.randomId(), sessionId, read, meaningful: [...meaningful], isPass });

  const state = reduce(events);
  const observed = stamp(changes, state, stamper);
  return [...observed, ...stamp(habits.changes(growthOf([...events, ...observed])), state, stamper)];
}

/** The individual's habits, as one reflection changes them. */
class Habits {
  readonly #reflection: Reflection;
  readonly #before: Growth;
  readonly #stamper: Stamper;
  /** By record id. A trait that the user revoked is not here, so that nothing revives it. */
  readonly #habits = new Map<string, Habit>();
  /** The record ids of this reflection's proposals, by the model's names for them. */
  readonly #proposed = new Map<string, string>();

  constructor(reflection: Reflection, before: Growth, stamper: Stamper) {
    [this.#reflection, this.#before, this.#stamper] = [reflection, before, stamper];
    for (const { id, status, content } of before.traits) if (status === "active") this.#habits.set(id, content);
  }

  evidenceFrom(observation: Findings["observations"][number], { event, entryId, time }: Remark): Change[] {
    const { data } = bearingSchema.safeParse(observation);
    if (!data || data.confidence < LEAST_CONFIDENCE) return [];
    const { choice, outcome, result, stance } = data;
    const { quote: text } = observation;
    if (!text.includes(choice) || !text.replace(choice, "\n").includes(outcome)) return [];
    const id = this.#idOf(data.habit, stance === "supports");
    const habit = id && this.#habits.get(id);
    if (!habit) return [];

    const { level, sessionId } = this.#reflection;
    const target = newRecordId("evidence", this.#stamper);
    this.#habits.set(id, { ...habit, [stance]: [...habit[stance], target] });
    const content = { kind: "evidence" as const, text, level, event, saidAt: time, choice, result, pass: this.#pass };
    const sources: Source[] = [{ speaker: "user", via: "reflection", sessionId, entryId }];
    return [{ op: "add", target, scope: SCOPE, content, sources }];
  }

  /** `growth` has this reflection's evidence and its pass. */
  changes(growth: Growth): Change[] {
    const { core, mode } = this.#reflection;
    const needed = THRESHOLDS[stabilityOf(mode, growth.maturity)];
    const stored = new Map(this.#before.traits.map(({ id, content }) => [id, content]));
    return [...this.#habits].flatMap(([target, habit]): Change[] => {
      const was = stored.get(target);
      const judgement = this.#isShown(target) ? this.#judgementOf(target) : undefined;
      const isDue = habit.core !== core.id;
      if (isDue && !judgement) return [];
      const judged = isDue ? reviewed(habit, growth, core, needed, !judgement?.fitsCore) : habit;
      const confidence = habit === was ? habit.confidence : (judgement?.confidence ?? habit.confidence);
      // A review alone changes no stage.
      const content = isDue && habit === was ? judged : settled({ ...judged, confidence }, growth, needed);
      if (!was) return [{ op: "add", target, scope: SCOPE, content, sources: BY_AGENT }];
      return isSameJson(content, was) ? [] : [{ op: "revise", target, content, sources: BY_AGENT }];
    });
  }

  get #pass(): number {
    return this.#before.maturity.passes + 1;
  }

  #isShown(id: string): boolean {
    return this.#reflection.traits.some((trait) => trait.id === id);
  }

  #judgementOf(name: string): Findings["habits"][number] | undefined {
    return this.#reflection.findings.habits.find(({ id }) => id === name);
  }

  #idOf(name: string, mayBeNew: boolean): string | undefined {
    if (this.#isShown(name)) return name;
    return this.#proposed.get(name) ?? (mayBeNew ? this.#propose(name) : undefined);
  }

  #propose(name: string): string | undefined {
    const { core, level, mayRetain } = this.#reflection;
    const judgement = this.#judgementOf(name);
    const { data } = proposalSchema.safeParse(judgement);
    if (!data || !judgement?.fitsCore || this.#proposed.size >= MOST_NEW_HABITS) return undefined;
    const { dimension, situation, habit: text } = data;
    if (!core.dimensions.some((each) => each === dimension) || !mayRetain(`${situation}: ${text}`)) return undefined;
    const twin = this.#before.traits.find(
      ({ status, content }) =>
        gist(content.text) === gist(text) && (status !== "active" || content.stage !== "retired"),
    );
    if (twin) return twin.id;

    const id = newRecordId("trait", this.#stamper);
    this.#proposed.set(name, id);
    this.#habits.set(id, {
      kind: "trait",
      text,
      level,
      dimension,
      situation,
      stage: "candidate",
      confidence: judgement.confidence,
      supports: [],
      opposes: [],
      pass: this.#pass,
      core: core.id,
    });
    return id;
  }
}
