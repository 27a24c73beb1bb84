/** A fixed set of scripted sessions, whose evidence is stated and not found by rule. */

import { DEFAULT_SETTINGS } from "../config/schema.ts";
import type { AssistantMessage, Message } from "../history/message.ts";
import type { Model } from "../models/model.ts";
import { calibratedCount, type RecordedCall, replay } from "../replay/replay.ts";
import { NO_BILL, usageOf } from "../replay/simulated-cache.ts";
import { COLD_CALIBRATION } from "../tokens/calibration.ts";
import { NEW_METER } from "../tokens/meter.ts";
import { Scorer, sentCallOf } from "./call-score.ts";
import { type CallLabels, Hindsight } from "./hindsight.ts";
import { addTally, emptyTally, type Tally } from "./tally.ts";
import type { Use } from "./uses.ts";

export interface CorpusCall {
  name: string;
  arguments: Record<string, unknown>;
  /** A key of the corpus's `texts`. */
  result: string;
  isError?: boolean;
}

/** What the user or the model does next. `needs` is the earlier text that a reply could not be written without. */
export type CorpusMove = { user: string } | { text: string; calls: CorpusCall[]; needs: Use[] };

export interface CorpusCase {
  name: string;
  moves: CorpusMove[];
}

export interface Corpus {
  version: string;
  about: string;
  model: Model;
  texts: Record<string, string>;
  cases: CorpusCase[];
}

const SECONDS_APART = 5;

/** Runs a case through the planner under the default settings, so that it gives the same tally on any machine. */
export function scoreCase(corpus: Corpus, { moves }: CorpusCase): Tally {
  const { messages, needs } = historyOf(corpus, moves);
  const hindsight = new Hindsight((reply) => needs.get(reply.id) ?? []);
  const labels = hindsight.follow(messages);
  const scorer = new Scorer(hindsight);
  const total = emptyTally();
  for (const call of replay(callsIn(messages), {
    workingDirectory: "/project",
    settings: DEFAULT_SETTINGS,
    recordedModel: () => corpus.model,
    countRequest: calibratedCount(NEW_METER),
    cacheExpires: true,
  })) {
    addTally(total, scorer.score(labels.next().value as CallLabels, sentCallOf(call, COLD_CALIBRATION)).tally);
  }
  return total;
}

function* callsIn(all: readonly Message[]): Generator<RecordedCall> {
  const messages: Message[] = [];
  for (const message of all) {
    if (message.role === "assistant") yield { history: { contract: "runtime-history-v1", messages }, reply: message };
    messages.push(message);
  }
}

function historyOf({ model, texts }: Corpus, moves: CorpusMove[]): { messages: Message[]; needs: Map<string, Use[]> } {
  const messages: Message[] = [];
  const needs = new Map<string, Use[]>();
  const place = (): { id: string; time: number } => ({
    id: `m${messages.length}`,
    time: messages.length * SECONDS_APART * 1000,
  });
  const usage = usageOf(NO_BILL, model, { output: 0 });
  for (const move of moves) {
    if ("user" in move) {
      messages.push({ ...place(), role: "user", content: [{ type: "text", text: move.user }] });
      continue;
    }
    const { id } = place();
    const content: AssistantMessage["content"] = move.text ? [{ type: "text", text: move.text }] : [];
    for (const [index, { name, arguments: values }] of move.calls.entries()) {
      content.push({ type: "toolCall", id: `${id}-${index}`, name, arguments: values });
    }
    needs.set(id, move.needs);
    messages.push({ ...place(), role: "assistant", content, model: model.key, usage, outcome: "complete" });
    for (const [index, { name: toolName, result, isError = false }] of move.calls.entries()) {
      const block = { type: "text", text: texts[result] ?? "" } as const;
      messages.push({
        ...place(),
        role: "toolResult",
        toolCallId: `${id}-${index}`,
        toolName,
        isError,
        content: [block],
      });
    }
  }
  return { messages, needs };
}
