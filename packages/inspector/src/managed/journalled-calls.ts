import { statSync } from "node:fs";
import { Branch } from "@plimsoll/core/history/branch";
import type { Message } from "@plimsoll/core/history/message";
import { PlanJournal } from "@plimsoll/core/planner/journal";
import { AS_STORED, type Layout } from "@plimsoll/core/planner/layout";
import type { JournalRecord } from "@plimsoll/core/planner/records";
import { requestMeasure } from "@plimsoll/core/planner/request";
import { shapeOf } from "@plimsoll/core/planner/resume";
import type { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import { sharedJournalPath } from "@plimsoll/engine/memory/memory-journal";
import { readJournal } from "@plimsoll/engine/plans/journal-file";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import { journalPathsOf } from "./journal-files.ts";
import type { PlannedCall, PlanSource } from "./planned-call.ts";
import { recordedFilter } from "./recorded-filter.ts";
import { RecordedHistory } from "./recorded-history.ts";
import { storedWordsOf } from "./stored-words.ts";

/** The calls of one session that the extension planned, rendered again from their journals. */
export class JournalledCalls implements PlanSource {
  readonly #session: OpenSession;
  readonly #agentDir: string;
  readonly #paths: string[];
  readonly #history: RecordedHistory;
  readonly #filter: PrivacyFilter;
  #sizes: number[] = [];
  #stored = 0;
  #journal = new PlanJournal();
  /** The times of the journals' replies, and of those asked about. Only a call with a record needs its history read. */
  #journalled = new Set<number>();
  readonly #asked = new Set<number>();
  /** The branch of the last call rendered. The next call shares most of it, and of its layout. */
  #last: { source: readonly Message[]; read: number; branch: Branch; layout: Layout } | undefined;

  constructor(session: OpenSession, agentDir: string) {
    [this.#session, this.#agentDir] = [session, agentDir];
    this.#paths = journalPathsOf(session, agentDir);
    this.#history = new RecordedHistory(session);
    this.#filter = recordedFilter(session, secretScanner(agentDir), () => this.#journal);
    this.follow();
  }

  /** Reads the journals again if they changed. Returns false if that alters an answer already given. */
  follow(): boolean {
    const stored = sizeOf(sharedJournalPath(this.#agentDir));
    // A removal takes the words out of calls that were rendered before it.
    if (stored !== this.#stored) [this.#stored, this.#last] = [stored, undefined];
    const sizes = this.#paths.map(sizeOf);
    if (sizes.join() === this.#sizes.join()) return true;
    const records = this.#paths.flatMap(legibleRecords);
    const before = this.#journalled;
    this.#sizes = sizes;
    this.#journal = new PlanJournal(records, undefined, storedWordsOf(this.#session, this.#agentDir));
    this.#journalled = new Set(records.flatMap((record) => (record.type === "call" ? record.replyTime : [])));
    return [...this.#asked].every((time) => before.has(time) === this.#journalled.has(time));
  }

  planOf(path: readonly EntryRecord[], position: number): PlannedCall | "lost" | undefined {
    const time = path[position]?.startedAt ?? 0;
    this.#asked.add(time);
    if (!this.#journalled.has(time)) return undefined;
    const history = this.#history.after(path, position).snapshot();
    const record = this.#journal.call(time, history.messages.findLast(({ role }) => role !== "system")?.id ?? "");
    if (record?.mode !== "managed") return undefined;
    const { messages } = record.privacy ? this.#filter.apply(history, record.privacy.policy) : history;
    if (this.#last?.source !== messages) {
      this.#last = { source: messages, read: 0, branch: new Branch(), layout: AS_STORED };
    }
    const last = this.#last;
    const { branch } = last;
    for (const message of messages.slice(last.read)) branch.append(message);
    last.read = messages.length;

    const { length } = branch;
    try {
      const layout = this.#journal.layout(branch, record.layout, last.layout);
      if (!layout) return "lost";
      last.layout = layout;
      const { budget, cause, estimatedTokens, calibrationSamples: samples, calibrationOrigin: origin } = record;
      const exact = shapeOf(requestMeasure(branch, layout, record.model, length)) === record.shape;
      return { branch, layout, length, budget, cause, estimatedTokens, calibration: { samples, origin }, exact };
    } catch {
      // A damaged record, or one that names messages that the file has lost.
      return "lost";
    }
  }
}

function sizeOf(path: string): number {
  try {
    return statSync(path).size;
  } catch {
    return 0;
  }
}

/** A session still opens if its journal cannot be read. Its calls are then reconstructed. */
export function legibleRecords(path: string): JournalRecord[] {
  try {
    return readJournal(path);
  } catch {
    return [];
  }
}
