import { budgetFor } from "@plimsoll/core/budget/budget";
import { ADVICE } from "@plimsoll/core/switches/failure-advice";
import { calibrationFor } from "@plimsoll/core/tokens/meter";
import { screenContext } from "../privacy/screening.ts";
import type { SessionPrivacy } from "../privacy/session-privacy.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import { modelViewOf } from "../session/call-point.ts";
import { type Draft, recordedSize } from "./draft.ts";
import type { Finding } from "./effects.ts";
import { type Failure, failuresAmong } from "./failures.ts";
import { Moment } from "./moment.ts";
import { imaginedPlan, recordedPlan, replayedPlan } from "./planned-outcome.ts";
import { exposedAt, withheldAt } from "./privacy-effects.ts";
import { imaginedStock, recordedStock } from "./stock-outcome.ts";
import { type Switch, switchesOn } from "./switch-list.ts";
import type { Effect, FailureView, ModelFacts, Outcome, SwitchReport } from "./switch-views.ts";
import { recordedAnswer, whatIfAnswer } from "./switch-wording.ts";

const MAX_ENTRIES = 100;
const MAX_EVIDENCE = 600;

/** A change of model that the session records. */
export async function switchReport(privacy: SessionPrivacy, entryId: string, leafId?: string): Promise<SwitchReport> {
  const { analysis } = privacy;
  const { tree } = analysis.session;
  const change = switchesOn(analysis, tree.branchThrough(leafId)).find(({ record }) => record.id === entryId);
  if (!change) throw new RangeError(`The model does not change at entry ${entryId} on this branch.`);
  return recordedReport(privacy, change, leafId);
}

/** A call, had it gone to another model. */
export async function whatIfSwitched(privacy: SessionPrivacy, number: number, model: string): Promise<SwitchReport> {
  const { analysis } = privacy;
  const call = analysis.call(number);
  if (!analysis.catalogue.find(model) && model !== call.model) {
    throw new RangeError(`${model} is neither in Pi's catalogue nor in your models.json.`);
  }
  const moment = new Moment(analysis, privacy.pathBefore(call), model);
  const drafts = await draftsOf(privacy, moment, model === call.model ? [call] : []);
  const answer = whatIfAnswer(moment, call, drafts);
  return { ...answer, ...comparison(privacy, moment, drafts), call: number, failures: [] };
}

async function recordedReport(privacy: SessionPrivacy, change: Switch, leafId?: string): Promise<SwitchReport> {
  const { analysis } = privacy;
  const [first] = change.calls;
  const path = first ? privacy.pathBefore(first) : analysis.session.tree.pathTo(change.record.id);
  const moment = new Moment(analysis, path, change.to);
  const drafts = await draftsOf(privacy, moment, change.calls, leafId);
  const failures = failuresAmong(analysis, change.calls);
  return {
    ...recordedAnswer(change, failures, drafts),
    ...comparison(privacy, moment, drafts),
    call: first?.number ?? null,
    failures: failureViews(privacy, failures),
  };
}

/** The side that really made the calls is described as recorded, and the other is worked out. */
async function draftsOf(
  privacy: SessionPrivacy,
  moment: Moment,
  [first, ...rest]: readonly AnalysedCall[],
  leafId?: string,
): Promise<[Draft, Draft | null]> {
  const stock = (): Draft =>
    imaginedStock(moment, modelViewOf(privacy.analysis.catalogue, moment.to), exposedAt(privacy, moment));
  if (first?.plan || first?.planLost) return [stock(), recordedPlan(privacy, moment, [first, ...rest])];
  const model = moment.model?.contextWindow ? moment.model : null;
  if (!first) return [stock(), model && imaginedPlan(privacy, moment, model)];
  // An observer leaves the context to Pi, but still filters it.
  const receipt = privacy.receiptOf(first);
  const exposure = receipt
    ? withheldAt(privacy, moment, receipt.policy, screenContext(privacy, moment.path, receipt.policy), "estimated")
    : exposedAt(privacy, moment);
  return [
    recordedStock(moment, [first, ...rest], exposure),
    model && (await replayedPlan(privacy, moment, first, leafId)),
  ];
}

function comparison(
  privacy: SessionPrivacy,
  moment: Moment,
  [stock, planned]: [Draft, Draft | null],
): Pick<SwitchReport, "before" | "after" | "stock" | "plimsoll"> {
  const { lastCall, to } = moment;
  return {
    before: lastCall ? { model: factsOf(privacy, moment, lastCall.model), request: recordedSize(lastCall) } : null,
    after: factsOf(privacy, moment, to),
    stock: outcomeOf(privacy, stock),
    plimsoll: planned && outcomeOf(privacy, planned),
  };
}

function factsOf(privacy: SessionPrivacy, moment: Moment, key: string): ModelFacts {
  const { catalogue } = privacy.analysis;
  const model = catalogue.find(key);
  const limits = model?.contextWindow
    ? {
        window: model.contextWindow,
        compactsAbove: Math.max(0, model.contextWindow - modelViewOf(catalogue, key).reserve),
        foldsAbove: budgetFor(model, privacy.settings).soft,
        acceptsImages: model.acceptsImages,
        prices: model.prices,
      }
    : null;
  const calibration = { samples: calibrationFor(moment.meter, key).samples, tokens: moment.sizeFor(key).tokens };
  return { key, limits, calibration, isLocal: privacy.clearance(key).locality === "local" };
}

function outcomeOf({ analysis, secrets }: SessionPrivacy, { request, findings }: Draft): Outcome {
  const effectOf = ({ shares, ...rest }: Finding): Effect => {
    const largest = shares.toSorted((a, b) => b.tokens - a.tokens).slice(0, MAX_ENTRIES);
    const entries = largest.flatMap((share) => {
      const record = analysis.session.tree.get(share.entryId);
      return record ? { ...share, label: share.label ?? secrets.labelOf(record) } : [];
    });
    return { ...rest, entries, count: shares.length };
  };
  const effects = Object.entries(findings).map(([aspect, found]) => [aspect, effectOf(found)]);
  return { request, effects: Object.fromEntries(effects) };
}

/** Retries fail in the same way, so failures are grouped by cause. */
function failureViews({ secrets }: SessionPrivacy, failures: readonly Failure[]): FailureView[] {
  const groups = Map.groupBy(failures, ({ cause, answeredBefore }) => `${cause} ${answeredBefore > 0}`);
  return [...groups.values()].flatMap((group) => {
    const [first] = group;
    if (!first) return [];
    const { cause, call, answeredBefore } = first;
    const text = secrets.mask(first.evidence);
    const evidence = text.length > MAX_EVIDENCE ? `${text.slice(0, MAX_EVIDENCE).toWellFormed()}…` : text;
    const calls = group.map((failure) => failure.call.number);
    return { ...ADVICE[cause], calls, entryId: call.record.id, evidence, answeredBefore };
  });
}
