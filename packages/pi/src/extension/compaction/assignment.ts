import { AFTER_OVERFLOW } from "@plimsoll/core/adapter/overflow";
import { type Budget, budgetFor } from "@plimsoll/core/budget/budget";
import { earlierSummary } from "@plimsoll/core/compaction/earlier-summary";
import type { SummaryGraph } from "@plimsoll/core/compaction/graph";
import type { Growth } from "@plimsoll/core/compaction/need";
import type { Assignment } from "@plimsoll/core/compaction/preparation";
import type { StoredRun } from "@plimsoll/core/compaction/stored-run";
import type { CountTokens } from "@plimsoll/core/fold/excerpt";
import { type Model, splitKey } from "@plimsoll/core/models/model";
import { whyClosed } from "@plimsoll/core/privacy/destination";
import { countTokens, tokensOf } from "@plimsoll/core/tokens/calibration";
import { toEntry } from "../../session/entry.ts";
import { summaryGraphOf } from "../../session/summary-graph.ts";
import type { LiveSession } from "../live-session.ts";
import { modelOf } from "../pi-adapter.ts";
import type { PiModel } from "../pi-types.ts";
import type { Reading } from "./reading.ts";

export interface Order {
  reason: StoredRun["reason"];
  /** The summary stands for the messages before this position. */
  end: number;
  instructions?: string;
  /** The size of a request that the session's model has refused as too long. */
  refusedTokens?: number;
}

export function graphOf(session: LiveSession): SummaryGraph {
  return summaryGraphOf(session.adapter.context.sessionManager.getBranch().map((entry) => toEntry(entry)));
}

/** The model that writes summaries, or why there is none. `undefined` means that the user wants none. */
export async function summariserModel(
  session: LiveSession,
  name: string = session.settings().compaction.model,
): Promise<PiModel | string | undefined> {
  if (name === "none") return undefined;
  // A router is passed over, as a request must be sized and filtered for the model that really gets it.
  const key = name || session.adapter.currentModel().key;
  const { model: current, modelRegistry } = session.adapter.context;
  const model = current && modelOf(current).key === key ? current : modelRegistry.find(...splitKey(key));
  if (!model) return `Pi knows no model ${key}`;
  if (model.api === "pi-virtual") return `${key} is a router, which may send a request anywhere`;
  await session.privacy.locate(model);
  return whyClosed(session.privacy.clearance(model).policy) ?? model;
}

export function assignmentOf(
  session: LiveSession,
  order: Order,
  model: Model,
  reading: Reading,
): Assignment & { budget: Budget } {
  const settings = session.settings();
  const { maxRequestInputTokens, maxOperationInputTokens, maxIdleInputTokens } = settings.compaction;
  const refused = model.key === session.adapter.currentModel().key ? order.refusedTokens : undefined;
  const { branch, readableText, filter } = reading;
  return {
    branch,
    end: order.end,
    earlier: earlierSummary(branch, graphOf(session).compactions, readableText),
    instructions: filter(order.instructions?.trim() ?? ""),
    budget: budgetFor(model, settings),
    count: counterFor(session, model),
    limits: {
      request: Math.min(maxRequestInputTokens, Math.floor((refused ?? Number.POSITIVE_INFINITY) * AFTER_OVERFLOW)),
      run: order.reason === "idle" ? Math.min(maxIdleInputTokens, maxOperationInputTokens) : maxOperationInputTokens,
    },
  };
}

export function counterFor(session: LiveSession, model: Model): CountTokens {
  const { calibration } = session.managed.planner.calibration(model.key);
  return (text) => countTokens(text, calibration);
}

export function growthOf(session: LiveSession, triedAt = 0): Growth {
  const [{ planner }, model, settings] = [session.managed, session.adapter.currentModel(), session.settings()];
  const [branch, { calibration }] = [planner.branch(), planner.calibration(model.key)];
  return {
    branch,
    shares: budgetFor(model, settings).shares,
    count: counterFor(session, model),
    tokensIn: (from, to) => tokensOf(branch.measure(from, to), calibration),
    maxActiveMessages: settings.compaction.maxActiveMessages,
    triedAt,
  };
}
