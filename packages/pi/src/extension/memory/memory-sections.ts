import type { CountTokens } from "@plimsoll/core/fold/excerpt";
import { type Section, type ShownRecord, sizeOf, textOfSections } from "@plimsoll/core/fold/fold";
import { textOf } from "@plimsoll/core/history/message";
import { textOfRope } from "@plimsoll/core/history/quote";
import { latestRevision, type MemoryRecord, stateOf } from "@plimsoll/core/memory/record";
import { asPinned, asRemembered, type Filter, type Showing, sectionOf } from "@plimsoll/core/memory/sections";
import type { Occasion, StandingSource } from "@plimsoll/core/planner/additions";
import { addedSections, type Layout } from "@plimsoll/core/planner/layout";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import { highest } from "@plimsoll/core/privacy/levels";
import { whole } from "@plimsoll/core/usage/figures";
import { noteMessage } from "../../session/messages.ts";
import type { LiveSession } from "../live-session.ts";
import type { PiMessage } from "../pi-types.ts";

/** What holds for the call that is being planned. */
interface Moment {
  /** None while memory is off. */
  records: ReadonlyMap<string, MemoryRecord> | undefined;
  /** None while privacy is off. */
  view: FilteredHistory | undefined;
}

/** Puts pins and memories into a live session's requests, and says when one must come out again. */
export class MemorySections implements StandingSource {
  readonly #session: LiveSession;
  readonly #cleared = new WeakMap<Section, { view: FilteredHistory; revision: number }>();
  /**
   * What the model asked for with its tool. The words join the result as an addition, and are never part of it, so that
   * they can be corrected, withheld or removed like any others.
   */
  #lookups: { id: string; lookup: Showing["lookup"] }[] = [];

  #moment: Moment | undefined;

  constructor(session: LiveSession) {
    this.#session = session;
  }

  showNext(records: readonly MemoryRecord[], lookupOf: (record: MemoryRecord) => Showing["lookup"]): void {
    this.#lookups.push(...records.map((record) => ({ id: record.id, lookup: lookupOf(record) })));
  }

  missing({ layout, count, settings, budget, requestTokens }: Occasion): Section[] {
    const shown = shownIn(layout);
    const pinned = asPinned(this.#pins(shown));
    const size = pinned.length > 0 ? this.tokens(count) : 0;
    const cap = settings.context.maxPinnedTokens;
    if (size > cap) {
      this.#session.tellOnce(
        `Your pins come to more than context.maxPinnedTokens (${whole(cap)}). All are still sent. To drop some, see /context pins.`,
      );
    }
    const asked = this.#lookups.splice(0).flatMap(({ id, lookup }) => {
      const record = this.#session.memory.state().records.get(id);
      return record ? this.#section(record, "The model looked it up", lookup) : [];
    });
    const room = budget.hard - requestTokens - sizeOf(pinned, count);
    return [...pinned, ...asRemembered(within(asked, room, count))];
  }

  tokens(count: CountTokens): number {
    return sizeOf(asPinned(this.#pins(new Set())), count);
  }

  /** The memories that bear on a new request, or on the current one if a fold has just dropped them. */
  relevant({ newRequest, layout, workspace: { branch }, settings, count }: Occasion): Section[] {
    const { memory } = this.#session;
    const current = layout.fold?.length === branch.length ? branch.messages[branch.requestAt] : undefined;
    const request = newRequest ?? (current && textOf(current));
    if (request === undefined || !settings.memory.enabled || memory.state().records.size === 0) return [];
    const [shown, now] = [shownIn(layout), Date.now()];
    const sections = memory
      .index()
      .choose(request, settings.memory.maxResults, (record) => memory.holds(record, now))
      .flatMap(({ record, reason }) => (shown.has(record.id) ? [] : this.#section(record, reason)));
    return asRemembered(within(sections, settings.context.maxMemoryTokens, count));
  }

  /** It is asked of each added section on every call. */
  isRevoked(section: Section): boolean {
    if (!section.record) return false;
    this.#moment ??= this.#look();
    return !this.#isCurrent(section.record, this.#moment) || !this.#isCleared(section, section.record, this.#moment);
  }

  /** Looking costs a few `stat`s, so all the sections of one plan share a look. Planning never yields. */
  #look(): Moment {
    const { memory, privacy } = this.#session;
    queueMicrotask(() => {
      this.#moment = undefined;
    });
    const records = this.#session.settings().memory.enabled ? memory.state().records : undefined;
    return { records, view: privacy.isOn ? privacy.view() : undefined };
  }

  /** A reply inherits the level of the pins and memories in its request. Call this once its filtering has begun. */
  passOnLevel(sections: readonly Section[]): void {
    const pass = this.#session.privacy.call?.pass;
    if (pass) pass.held = highest([pass.held, ...sections.map(({ record }) => record?.level)]);
  }

  /** Pi's own context, for a call that is only observed or could not be planned, with the pins before its first message. */
  withPins(messages: PiMessage[]): PiMessage[] {
    try {
      const sections = asPinned(this.#pins(new Set()));
      if (sections.length === 0) return messages;
      this.passOnLevel(sections);
      const at = messages.findIndex(({ role }) => role !== "system");
      return messages.toSpliced(Math.max(0, at), 0, { role: "user", content: textOfSections(sections), timestamp: 0 });
    } catch (error) {
      this.#session.fault(`Your pins could not be sent: ${(error as Error).message}`);
      return messages;
    }
  }

  #pins(shown: ReadonlySet<string>): Section[] {
    const { memory } = this.#session;
    if (!this.#session.settings().memory.enabled) return [];
    return memory.standing().flatMap((record) => {
      if (shown.has(record.id) || !memory.holds(record)) return [];
      const sections = this.#section(record, record.content.kind === "pin" ? "You pinned it" : "An open agreement");
      if (sections.length === 0)
        this.#session.tellOnce(`${record.id} is not sent to this model, because of its privacy level.`);
      return sections;
    });
  }

  #section(record: MemoryRecord, reason: string, lookup?: Showing["lookup"]): Section[] {
    const section = sectionOf(record, { filter: this.#filter, now: Date.now(), reason, lookup });
    const { privacy } = this.#session;
    // Filtering what is filtered already might change it again, and that must not call for a fold on every call.
    if (section && privacy.isOn) this.#clear(section, privacy.view());
    return section ? [section] : [];
  }

  readonly #filter: Filter = (text, level) => {
    const { privacy } = this.#session;
    if (!privacy.isOn) return { text, level };
    const { message, held } = privacy.view().message(noteMessage("extension", text, "", 0), level);
    return { text: textOf(message), level: highest([level, held]) };
  };

  #isCurrent({ id, eventId, state }: ShownRecord, { records }: Moment): boolean {
    const { memory } = this.#session;
    const record = records?.get(id);
    if (!record || latestRevision(record).eventId !== eventId || !memory.applies(record)) return false;
    // An agreement that has gone ahead misleads nobody, and is not worth a fold in the middle of the work.
    return [state, "open", "fulfilled"].includes(stateOf(record, Date.now()));
  }

  #isCleared(section: Section, { level }: ShownRecord, { view }: Moment): boolean {
    if (!view) return true;
    const cleared = this.#cleared.get(section);
    if (cleared?.view === view && cleared.revision === view.revision) return true;
    const text = textOfRope(section.rope);
    if (this.#filter(text, level).text !== text) return false;
    this.#clear(section, view);
    return true;
  }

  #clear(section: Section, view: FilteredHistory): void {
    this.#cleared.set(section, { view, revision: view.revision });
  }
}

function shownIn(layout: Layout): Set<string> {
  return new Set(addedSections(layout).flatMap(({ record }) => (record && !record.isLookup ? record.id : [])));
}

/** Those that fit, in order. One that is too large does not keep out the next. */
function within(sections: readonly Section[], tokens: number, count: CountTokens): Section[] {
  let left = tokens;
  return sections.filter((section) => {
    const size = sizeOf([section], count);
    if (size > left) return false;
    left -= size;
    return true;
  });
}
