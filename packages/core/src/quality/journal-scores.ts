import { type Branch, isSent } from "../history/branch.ts";
import type { AssistantMessage, Message } from "../history/message.ts";
import type { Model } from "../models/model.ts";
import type { PlanJournal } from "../planner/journal.ts";
import { AS_STORED, type Layout, type RequestPart } from "../planner/layout.ts";
import { requestParts } from "../planner/request.ts";
import type { Calibration } from "../tokens/calibration.ts";
import { Scorer, type SentCall } from "./call-score.ts";
import { Hindsight } from "./hindsight.ts";
import { recordedFacts } from "./recorded-call.ts";
import type { Tally } from "./tally.ts";

/** One call's counts. */
export interface Sample {
  time: number;
  model: string;
  tally: Tally;
}

export type DescribeModel = (key: string) => { model: Model | undefined; calibration: Calibration };

/** Scores a running session's calls after the fact, from its journal, so that planning does nothing for it. */
export class JournalScores {
  readonly branch: Branch;
  readonly samples: Sample[] = [];
  readonly #journal: PlanJournal;
  readonly #hindsight = new Hindsight();
  readonly #scorer = new Scorer(this.#hindsight);
  readonly #native = { read: 0, parts: [] as RequestPart[] };
  #layout: Layout = AS_STORED;

  constructor(branch: Branch, journal: PlanJournal) {
    [this.branch, this.#journal] = [branch, journal];
  }

  /** Each step scores one more call. While tools are running, the last reply waits for its results. */
  *follow(isIdle: boolean, describe: DescribeModel): Generator<void> {
    const { messages } = this.branch;
    const end = isIdle ? messages.length : messages.findLastIndex(({ role }) => role === "assistant");
    for (const labels of this.#hindsight.follow(messages.slice(0, Math.max(0, end)))) {
      const { time, model } = labels.reply;
      this.samples.push({ time, model, tally: this.#scorer.score(labels, this.#callOf(labels.reply, describe)).tally });
      yield;
    }
  }

  #callOf(reply: AssistantMessage, describe: DescribeModel): SentCall {
    const { branch } = this;
    const at = branch.positionOf(reply.id) ?? 0;
    const { model, calibration } = describe(reply.model);
    const record = this.#journal.callAt(branch, at);
    if (record?.mode !== "managed") {
      return { ...recordedFacts(reply, model, undefined), calibration, parts: this.#nativeParts(at) };
    }
    const layout = this.#journal.layout(branch, record.layout, this.#layout);
    this.#layout = layout ?? this.#layout;
    return { ...recordedFacts(reply, model, record), calibration, parts: layout && requestParts(branch, layout, at) };
  }

  /** What the runtime sends when left to itself: after a compaction, its summary and what it kept. */
  #nativeParts(length: number): RequestPart[] {
    const { branch } = this;
    const native = this.#native;
    for (; native.read < length; native.read++) {
      const message = branch.at(native.read);
      if (message.role === "note" && message.source === "compaction") {
        const kept = branch.messages.slice(branch.positionOf(message.keptFromId ?? message.id), native.read);
        native.parts = [message, ...kept.filter(isSent)].map(stored);
      } else if (isSent(message)) native.parts.push(stored(message));
    }
    return branch.system
      .flatMap(({ message, before }) => (before <= length ? stored(message) : []))
      .concat(native.parts);
  }
}

function stored(message: Message): RequestPart {
  return { kind: "stored", message };
}
