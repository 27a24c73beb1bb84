import type { Addition } from "../fold/fold.ts";
import type { Branch } from "../history/branch.ts";
import { AS_STORED, type Layout, layoutOf, withAddition } from "./layout.ts";
import {
  type AdditionRecord,
  type CallRecord,
  type FoldRecord,
  type JournalRecord,
  loadSections,
  type StoredWords,
  storeSections,
} from "./records.ts";

/** The plans of one session, on all its branches. */
export class PlanJournal {
  readonly #layouts = new Map<string, FoldRecord | AdditionRecord>();
  readonly #calls = new Map<string, CallRecord>();
  readonly #store: ((record: JournalRecord) => void) | undefined;
  readonly #words: StoredWords | undefined;

  constructor(records: Iterable<JournalRecord> = [], store?: (record: JournalRecord) => void, words?: StoredWords) {
    this.#words = words;
    for (const record of records) this.#keep(record);
    this.#store = store;
  }

  addFold(branch: Branch, { id, fold }: Layout): void {
    if (id === null || !fold) return;
    const { before, after, ...rest } = fold;
    const notes: FoldRecord["notes"] = [storeSections(branch, before), storeSections(branch, after)];
    this.#append({ type: "fold", id, after: branch.at(fold.length - 1).id, ...rest, notes });
  }

  /** Returns the layout with the addition. */
  add(branch: Branch, layout: Layout, addition: Addition): Layout {
    const next = withAddition(branch, layout, addition);
    const sections = storeSections(branch, addition.sections);
    this.#append({ type: "addition", id: next.id ?? "", after: branch.at(addition.at).id, to: layout.id, sections });
    return next;
  }

  addCall(record: CallRecord): void {
    this.#append(record);
  }

  /** The record of the call that the reply at a position ended. */
  callAt(branch: Branch, position: number): CallRecord | undefined {
    const reply = branch.at(position);
    if (reply.role !== "assistant" || position === 0) return undefined;
    return this.call(reply.time, branch.at(position - 1).id);
  }

  call(replyTime: number, after: string): CallRecord | undefined {
    return this.#calls.get(`${replyTime}:${after}`);
  }

  /**
   * Renders a layout again. Undefined if the branch no longer gives the text that was sent. Passing an earlier layout
   * of the same branch as `known` saves rendering what the two share.
   */
  layout(branch: Branch, id: string | null, known: Layout = AS_STORED): Layout | undefined {
    const chain = this.#chain(id, known.id);
    if (!chain) return undefined;
    const [first] = chain;
    const base = first ? first.type === "addition" && first.to : id;
    let layout = base ? known : AS_STORED;
    for (const record of chain) {
      const at = branch.positionOf(record.after);
      if (at === undefined || (record.type === "fold" && at !== record.length - 1)) return undefined;
      try {
        layout =
          record.type === "fold"
            ? render(branch, record)
            : withAddition(branch, layout, { at, sections: loadSections(branch, record.sections, this.#words) });
      } catch {
        // A damaged record may point anywhere. The session then folds afresh, as it does after a wrong checksum.
        this.#layouts.delete(record.id);
        return undefined;
      }
      if (layout.id !== record.id) return undefined;
    }
    return layout;
  }

  /** Whether a layout starts with a fold. One whose records are lost may have. */
  hasFold(id: string): boolean {
    return this.#chain(id, null)?.[0]?.type !== "addition";
  }

  /** The records that make a layout, in order, from its start or from the layout `from`. */
  #chain(id: string | null, from: string | null): (FoldRecord | AdditionRecord)[] | undefined {
    const chain: (FoldRecord | AdditionRecord)[] = [];
    for (let next = id; next !== null && next !== from; ) {
      const record = this.#layouts.get(next);
      if (!record || chain.includes(record)) return undefined;
      chain.unshift(record);
      next = record.type === "fold" ? null : record.to;
    }
    return chain;
  }

  #append(record: JournalRecord): void {
    if (record.type !== "call" && this.#layouts.has(record.id)) return;
    this.#keep(record);
    this.#store?.(record);
  }

  #keep(record: JournalRecord): void {
    if (record.type === "call") this.#calls.set(`${record.replyTime}:${record.after}`, record);
    else this.#layouts.set(record.id, record);
  }
}

function render(branch: Branch, { cause, length, systemLength, tailFrom, requestAt, notes }: FoldRecord): Layout {
  const [before, after] = [loadSections(branch, notes[0]), loadSections(branch, notes[1])];
  return layoutOf(branch, { cause, length, systemLength, tailFrom, requestAt, before, after });
}
