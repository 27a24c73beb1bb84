import type { HistorySnapshot, RuntimeAdapter } from "../adapter/contract.ts";
import type { Settings } from "../config/schema.ts";
import type { Branch } from "../history/branch.ts";
import { type AssistantMessage, promptTokens } from "../history/message.ts";
import type { Model } from "../models/model.ts";
import { PlanJournal } from "../planner/journal.ts";
import { AS_STORED, type Layout, type RequestPart } from "../planner/layout.ts";
import type { Plan } from "../planner/plan.ts";
import { Planner } from "../planner/planner.ts";
import { nativeMeasure, promptMeasure, requestMeasure, requestParts } from "../planner/request.ts";
import type { Ranker } from "../ranking/contest.ts";
import type { Measure } from "../tokens/measure.ts";
import { calibrationFor, type Meter } from "../tokens/meter.ts";
import { predictPrompt } from "../tokens/prediction.ts";
import { ReplayedHistory } from "./replayed-history.ts";
import { type Bill, NO_BILL, SimulatedCache, usageOf } from "./simulated-cache.ts";
import { StockContext } from "./stock-context.ts";

/** A recorded reply, and its branch's history as it stood when the call was made. */
export interface RecordedCall {
  history: HistorySnapshot;
  reply: AssistantMessage;
}

/** The size that the simulated provider reports for a request that was made for a recorded reply. */
export type CountRequest = (model: string, measure: Measure, reply: AssistantMessage) => number;

export interface ReplayOptions {
  workingDirectory: string;
  settings: Settings;
  /** Describes a model that the session names. */
  recordedModel(key: string): Model;
  /** Takes every call, in place of the recorded models. */
  model?: Model;
  countRequest: CountRequest;
  /** If so, a cache is lost when a recorded pause outlasts it. */
  cacheExpires: boolean;
  ranker?: Ranker;
}

export interface ReplayedCall {
  recorded: AssistantMessage;
  /** The same reply, with the simulated model and usage. */
  reply: AssistantMessage;
  plan: Plan;
  /** The call came after its first `plan.length` messages. It goes on growing as the replay does. */
  branch: Branch;
  /** The planned request's messages. */
  parts(): RequestPart[];
  planned: Bill;
  /** The same call with no planner, under the same assumptions. Its cost includes a summary call just before it. */
  stock: Bill;
}

/** Counts as the providers did in a session whose calls `meter` has learned from. */
export function calibratedCount(meter: Meter): CountRequest {
  return (model, measure) => predictPrompt(calibrationFor(meter, model), undefined, measure, false);
}

/** Plans a recorded branch again, call by call. Each step does one call's work, so a caller can pause or stop. */
export function* replay(recording: Iterable<RecordedCall>, options: ReplayOptions): Generator<ReplayedCall> {
  const { workingDirectory, recordedModel, cacheExpires } = options;
  const history = new ReplayedHistory((key) => recordedModel(key).contextWindow);
  const provider = new SimulatedProvider(options.countRequest);
  const settings: Settings = { ...options.settings, context: { ...options.settings.context, mode: "managed" } };
  let current: RecordedCall;
  const adapter: RuntimeAdapter = {
    contract: "runtime-adapter-v1",
    runtimeId: "replay",
    workingDirectory,
    snapshotHistory: () => ({ ...current.history, messages: history.messages }),
    currentModel(): Model {
      const model = options.model ?? recordedModel(current.reply.model);
      return cacheExpires ? model : { ...model, cacheLifetimeMs: Number.POSITIVE_INFINITY };
    },
  };
  const planner = new Planner({
    adapter,
    journal: new PlanJournal(),
    settings: () => settings,
    // A replay starts cold, so that it gives the same plans on any machine.
    storedCalibration: () => undefined,
    now: () => current.reply.time,
    ranker: () => options.ranker,
  });

  for (current of recording) {
    const recorded = current.reply;
    history.follow(current.history);
    const plan = planner.plan();
    const branch = planner.branch();
    const { planned, stock } = provider.bill(branch, plan, current);
    const reply = { ...recorded, model: plan.model.key, usage: usageOf(planned, plan.model, recorded.usage) };
    planner.record(reply);
    history.simulate(reply);
    const parts = (): RequestPart[] => requestParts(branch, plan.layout, plan.length);
    yield { recorded, reply, plan, branch, parts, planned, stock };
  }
}

/** Bills each call twice: as it was planned, and as the runtime would have sent it, compacting near a full window. */
class SimulatedProvider {
  readonly #count: CountRequest;
  readonly #planned = new SimulatedCache();
  readonly #stock = new SimulatedCache();
  readonly #stockContext = new StockContext();
  /** An edit to the history makes a new branch, which no earlier request is the start of. */
  #branch: Branch | undefined;
  #edits = 0;

  constructor(count: CountRequest) {
    this.#count = count;
  }

  bill(branch: Branch, { model, layout }: Plan, { reply, history }: RecordedCall): { planned: Bill; stock: Bill } {
    if (branch !== this.#branch) [this.#branch, this.#edits] = [branch, this.#edits + 1];
    // A call that failed before the provider took it costs nothing either way.
    if (reply.outcome !== "complete" && promptTokens(reply.usage) === 0) return { planned: NO_BILL, stock: NO_BILL };
    const count = (measure: Measure): number => this.#count(model.key, measure, reply);
    const send = (cache: SimulatedCache, sent: Layout, tokens: number, lineage: string): Bill =>
      cache.bill({
        model,
        tokens,
        time: reply.time,
        warmedAt: history.cacheWarmedAt ?? 0,
        prompt: {
          name: `${branch.system.length} ${Boolean(sent.fold)}`,
          tokens: () => count(promptMeasure(branch, sent)),
        },
        lineage: `${this.#edits} ${lineage}`,
      });

    const native = count(nativeMeasure(branch, model.key));
    const summarised = this.#stockContext.prepare(branch, native, model.contextWindow);
    const { dropped } = this.#stockContext;
    const stock = send(this.#stock, AS_STORED, Math.max(1, native - dropped), `${branch.compactionAt} ${dropped}`);
    return {
      planned: send(this.#planned, layout, count(requestMeasure(branch, layout, model.key)), `${layout.foldId}`),
      stock: {
        ...stock,
        weight: stock.weight + summarised,
        cost: stock.cost + (summarised * model.prices.input) / 1e6,
      },
    };
  }
}
