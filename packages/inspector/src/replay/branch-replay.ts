import type { Settings } from "@plimsoll/core/config/schema";
import { type Message, promptTokens } from "@plimsoll/core/history/message";
import type { Model } from "@plimsoll/core/models/model";
import { PlanJournal } from "@plimsoll/core/planner/journal";
import { isOpen } from "@plimsoll/core/privacy/destination";
import type { PrivateHistory } from "@plimsoll/core/privacy/filter";
import type { Receipt } from "@plimsoll/core/privacy/provenance";
import type { Ranker } from "@plimsoll/core/ranking/contest";
import { calibratedCount, type RecordedCall, type ReplayedCall, replay } from "@plimsoll/core/replay/replay";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import { RankingInForce } from "@plimsoll/engine/ranking/ranking-in-force";
import type { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import { NO_MODEL } from "@plimsoll/pi/session/messages";
import type { Trial } from "../api/replay-views.ts";
import { journalPathsOf } from "../managed/journal-files.ts";
import { legibleRecords } from "../managed/journalled-calls.ts";
import { recordedClearance, recordedFilter } from "../managed/recorded-filter.ts";
import { RecordedHistory } from "../managed/recorded-history.ts";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";

/** What Pi assumes of a model that states nothing. */
const UNKNOWN_MODEL: Omit<Model, "key"> = {
  contextWindow: 128_000,
  acceptsImages: true,
  prices: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
};

/** Plans a branch of an open session again, with its providers' token counts as the session itself shows them. */
export function replayBranch(
  analysis: SessionAnalysis,
  branch: readonly EntryRecord[],
  settings: Settings,
  trial: Pick<Trial, "model" | "cacheNeverExpires"> & { ranker?: Ranker },
  agentDir: string,
): Generator<ReplayedCall> {
  const { session, catalogue } = analysis;
  const model = trialModel(catalogue, trial.model);
  const models = new Map<string, Model>();
  for (const { model: key, spend, callNumber } of branch) {
    if (!key || !callNumber) continue;
    const known = models.get(key) ?? catalogue.find(key) ?? { ...UNKNOWN_MODEL, key };
    // A provider that took a request had room for it, whatever today's catalogue says.
    const taken = spend ? promptTokens(spend.usage) : 0;
    models.set(key, { ...known, contextWindow: Math.max(known.contextWindow || UNKNOWN_MODEL.contextWindow, taken) });
  }
  const journal = new PlanJournal(journalPathsOf(session, agentDir).flatMap(legibleRecords));
  // A reply inherits from what its replayed call held, and not from what the recorded one did.
  const replayed = new Map<string | undefined, { privacy: Receipt | undefined }>();
  const filter = recordedFilter(session, secretScanner(agentDir), () => ({
    call: (time, after) => replayed.get(after) ?? journal.call(time, after),
  }));
  const filtered = (history: PrivateHistory, key: string): readonly Message[] => {
    const { policy } = recordedClearance(trial.model ?? key, catalogue, settings);
    const view = isOpen(policy) ? undefined : filter.apply(history, policy);
    replayed.set(history.messages.findLast(({ role }) => role !== "system")?.id, { privacy: view?.receipt });
    return (view ?? history).messages;
  };
  return replay(recordedCalls(session, branch, filtered), {
    workingDirectory: session.read.header?.cwd ?? "",
    settings,
    recordedModel: (key) => models.get(key) ?? { ...UNKNOWN_MODEL, key },
    model,
    countRequest: calibratedCount(analysis.meterAfter(branch)),
    cacheExpires: !trial.cacheNeverExpires,
    ranker: trial.ranker ?? new RankingInForce(agentDir).ranker(settings.ranking.mode),
  });
}

/** Throws if a trial names a model that cannot be replayed under. */
export function trialModel(catalogue: Catalogue, key: string | undefined): Model | undefined {
  const model = key === undefined ? undefined : catalogue.find(key);
  if (key === undefined || (model?.contextWindow && key.includes("/"))) return model;
  throw new RangeError(`There is no model ${key} in Pi's catalogue or your models.json. Give it as PROVIDER/ID.`);
}

/** `filtered` gives the history that a call to a recorded model may be sent. */
export function* recordedCalls(
  session: OpenSession,
  branch: readonly EntryRecord[],
  filtered = (history: PrivateHistory, _model: string): readonly Message[] => history.messages,
): Generator<RecordedCall> {
  const history = new RecordedHistory(session);
  // A call that failed early may name no model. It was meant for the one in use.
  let model = branch.find((record) => record.model && record.model !== NO_MODEL)?.model ?? NO_MODEL;
  for (const [position, record] of branch.entries()) {
    const reply = record.callNumber ? session.body(record).message : null;
    if (reply?.role !== "assistant") continue;
    if (reply.model !== NO_MODEL) model = reply.model;
    const snapshot = history.after(branch, position).snapshot();
    yield { history: { ...snapshot, messages: filtered(snapshot, model) }, reply: { ...reply, model } };
  }
}
