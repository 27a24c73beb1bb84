import type { RuntimeAdapter } from "../adapter/contract.ts";
import { type Budget, budgetFor } from "../budget/budget.ts";
import type { Settings } from "../config/schema.ts";
import type { FoldCause, Section } from "../fold/fold.ts";
import { Branch } from "../history/branch.ts";
import { type AssistantMessage, type Message, promptTokens } from "../history/message.ts";
import { historyIndexOf } from "../retrieval/history-index.ts";
import { retrievedHistory } from "../retrieval/retrieved-history.ts";
import { type Calibration, countTokens } from "../tokens/calibration.ts";
import type { Workspace } from "../working-set/workspace.ts";
import { type Account, charge, openAccount } from "./account.ts";
import { type AdditionSource, type Draft, gatherAddition, type StandingSource } from "./additions.ts";
import { decide } from "./decision.ts";
import { Folder, type FoldLimits } from "./folder.ts";
import { type Forecast, Forecaster, type Sending } from "./forecast.ts";
import type { PlanJournal } from "./journal.ts";
import { AS_STORED, addedSections, type Layout } from "./layout.ts";
import type { Plan } from "./plan.ts";
import type { CallRecord } from "./records.ts";
import { resume, type Standing, shapeOf, stillMeasures } from "./resume.ts";
import { additionsWithout } from "./withdrawal.ts";

export interface PlannerPorts {
  adapter: RuntimeAdapter;
  journal: PlanJournal;
  settings(): Settings;
  /** What earlier sessions taught about an exact model. */
  storedCalibration(model: string): Calibration | undefined;
  now(): number;
  ranker?: Workspace["ranker"];
  /** Asked after the planner's own. Text of theirs that is no quote of the history is journalled as it is. */
  additionSources?: readonly AdditionSource[];
  likeness?(): Draft["likeness"];
  standingSources?: readonly StandingSource[];
  /** Whether text that was added may no longer be sent. It is then taken out, by a fold if need be. */
  isRevoked?(section: Section): boolean;
}

/** The next call as it is expected to be, and what its record will carry on. */
interface Outlook {
  call: Forecast;
  account: Account;
  expectedFold: number;
  /** Set if a fold was made for it. */
  cause?: FoldCause;
}

/** Plans one session's calls. Call `plan` before each, and `record` with its reply. It does no I/O of its own. */
export class Planner {
  readonly #ports: PlannerPorts;
  readonly #forecaster: Forecaster;
  readonly #sources: readonly AdditionSource[];
  #source: readonly Message[] | undefined;
  #read = 0;
  #warmedAt = 0;
  #branch = new Branch();
  #folder: Folder;
  #standing: Standing = { layout: AS_STORED, broken: false };
  #requested: { atMost: number } | undefined;
  #pending: (Outlook & { plan: Plan }) | undefined;

  constructor(ports: PlannerPorts) {
    this.#ports = ports;
    this.#sources = [(occasion) => this.#folder.revive(occasion), retrievedHistory, ...(ports.additionSources ?? [])];
    this.#forecaster = new Forecaster(ports.storedCalibration);
    this.#folder = new Folder(this.#branch, ports.adapter.workingDirectory, ports.ranker);
  }

  /** The active branch, brought up to date. */
  branch(): Branch {
    const { messages, cacheWarmedAt = 0 } = this.#ports.adapter.snapshotHistory();
    const isNew = messages !== this.#source;
    if (isNew) {
      [this.#source, this.#read, this.#branch] = [messages, 0, new Branch()];
      this.#folder = new Folder(this.#branch, this.#ports.adapter.workingDirectory, this.#ports.ranker);
    }
    const fresh = messages.slice(this.#read);
    for (const message of fresh) this.#branch.append(message);
    [this.#read, this.#warmedAt] = [messages.length, cacheWarmedAt];
    const plannedAt = this.#standing.record?.replyTime;
    if (isNew || fresh.some(({ role, time }) => role === "assistant" && time !== plannedAt)) this.#resume();
    return this.#branch;
  }

  /** What the active branch has shown of the project's files. */
  workspace(): Workspace {
    this.branch();
    return this.#folder.workspace();
  }

  /**
   * Indexes about so many more characters of the history that was last planned from, which a plan would otherwise do
   * when it needs them. Returns whether that was all.
   */
  prepareRetrieval(characters: number): boolean {
    return historyIndexOf(this.#branch).catchUp(characters);
  }

  /** The record of the branch's latest planned call. */
  lastCall(): CallRecord | undefined {
    this.branch();
    return this.#standing.record;
  }

  calibration(model: string): { calibration: Calibration } & Plan["calibration"] {
    const calibration = this.#forecaster.calibration(model);
    const { samples } = calibration;
    return {
      calibration,
      samples,
      origin: this.#forecaster.isReused(model) ? "reused" : samples > 0 ? "learned" : "cold",
    };
  }

  /** Makes the next plan fold. After a provider refused a request as too long, `atMost` keeps the fold well under it. */
  requestFold(atMost = Number.POSITIVE_INFINITY): void {
    this.#requested = { atMost };
  }

  /** The tokens that a request would come to if it were folded now. Nothing is changed or recorded. */
  foldedTokens(): number {
    this.branch();
    const [model, settings] = [this.#ports.adapter.currentModel(), this.#ports.settings()];
    return this.#folder.fold("requested", this.#limits(model.key, budgetFor(model, settings), settings)).tokens;
  }

  /** What was sent on the branch's latest planned call. Undefined too if the history no longer gives that request. */
  lastRequest(): { record: CallRecord; layout: Layout; length: number } | undefined {
    const record = this.lastCall();
    const after = record && this.#branch.positionOf(record.after);
    const layout = record && this.#ports.journal.layout(this.#branch, record.layout, this.#standing.layout);
    return record && layout && after !== undefined ? { record, layout, length: after + 1 } : undefined;
  }

  plan(): Plan {
    const branch = this.branch();
    const settings = this.#ports.settings();
    const model = this.#ports.adapter.currentModel();
    const budget = budgetFor(model, settings);
    const { mode, minFoldTokens } = settings.context;
    const { samples, origin } = this.calibration(model.key);
    const clock = { now: this.#ports.now(), warmedAt: this.#warmedAt };

    const managed = mode === "managed" && branch.length > 0;
    const withdrew = managed && this.#withdraw(branch);
    const forecast = (sending: Sending): Forecast => {
      const call = this.#forecaster.forecast(branch, sending, model, clock);
      return withdrew ? { ...call, cached: 0 } : call;
    };
    const unchanged = forecast(managed ? this.#standing.layout : "native");
    const { account = openAccount(branch, unchanged.prices), expectedFold = minFoldTokens / 2 } =
      this.#standing.record ?? {};
    const start: Outlook = { call: unchanged, account, expectedFold };
    const outlook = managed
      ? this.#manage(start, this.#limits(model.key, budget, settings), settings, forecast)
      : start;

    const { call, cause } = outlook;
    const plan: Plan = {
      mode,
      model,
      budget,
      length: branch.length,
      layout: managed ? this.#standing.layout : AS_STORED,
      cause,
      estimatedTokens: call.tokens,
      wholeTokens: call.wholeTokens,
      calibration: { samples, origin },
      tooLarge: managed && call.tokens > budget.window,
    };
    this.#pending = { ...outlook, plan };
    return plan;
  }

  /** Takes the reply to the last plan: learns from its usage, and journals the call's manifest. */
  record(reply: AssistantMessage, privacy?: CallRecord["privacy"]): CallRecord | undefined {
    const pending = this.#pending;
    this.#pending = undefined;
    if (!pending || pending.plan.length === 0) return undefined;
    const { plan, call, account, expectedFold } = pending;
    const tokens = this.#forecaster.record(call, reply);
    const wholeTokens = call.wholeTokens + tokens - call.tokens;
    const files = new Set(addedSections(plan.layout).flatMap(({ file }) => file ?? []));
    const record: CallRecord = {
      type: "call",
      after: this.#branch.at(plan.length - 1).id,
      replyTime: reply.time,
      mode: plan.mode,
      model: plan.model.key,
      layout: plan.layout.id,
      cause: plan.cause,
      budget: plan.budget,
      estimatedTokens: plan.estimatedTokens,
      reportedTokens: promptTokens(reply.usage),
      calibrationSamples: plan.calibration.samples,
      calibrationOrigin: plan.calibration.origin,
      shape: shapeOf(call.request.measure),
      expectedFold,
      account: tokens > 0 ? charge(account, { ...call, tokens, wholeTokens }) : account,
      privacy,
      files: files.size > 0 ? [...files] : undefined,
    };
    this.#ports.journal.addCall(record);
    const { layout, broken } = this.#standing;
    const leftFold = layout !== plan.layout && layout.fold !== undefined;
    this.#standing = { record, layout: layout === plan.layout ? layout : AS_STORED, broken: broken || leftFold };
    return record;
  }

  /** Folds if that is called for, and adds what the sources give. The result becomes the standing layout. */
  #manage(outlook: Outlook, limits: FoldLimits, settings: Settings, forecast: (layout: Layout) => Forecast): Outlook {
    const { journal, likeness, standingSources } = this.#ports;
    const [branch, folder] = [this.#branch, this.#folder];
    const { layout, broken } = this.#standing;
    const demand = this.#requested ? "requested" : broken ? "historyChanged" : this.#revocation(layout);
    const { minFoldTokens } = settings.context;
    const { fold, expectedFold } = decide({ ...outlook, branch, folder, limits, layout, demand, minFoldTokens });
    if (fold) journal.addFold(branch, fold.layout);

    const draft: Draft = {
      workspace: folder.workspace(),
      layout: fold?.layout ?? layout,
      requestTokens: fold ? fold.tokens - limits.reserved() : outlook.call.tokens,
      budget: limits.budget,
      calibration: limits.calibration,
      settings,
      likeness: likeness?.(),
    };
    const addition = gatherAddition(this.#sources, draft, standingSources);
    const next = addition ? journal.add(branch, draft.layout, addition) : draft.layout;
    this.#standing = { ...this.#standing, layout: next, broken: false };
    this.#requested = undefined;

    const call = next === layout ? outlook.call : forecast(next);
    const cached = Math.max(call.cached, fold?.cached ?? 0);
    return { ...outlook, call: { ...call, cached }, expectedFold, cause: fold?.layout.fold?.cause };
  }

  /** Takes revoked text out without a fold, where that can be done. Returns whether it did. */
  #withdraw(branch: Branch): boolean {
    const { isRevoked, journal } = this.#ports;
    const kept = isRevoked && additionsWithout(isRevoked, branch, this.#standing.layout);
    if (!kept) return false;
    const layout = kept.reduce((base, addition) => journal.add(branch, base, addition), AS_STORED);
    this.#standing = { ...this.#standing, layout };
    return true;
  }

  #revocation(layout: Layout): FoldCause | undefined {
    const { isRevoked } = this.#ports;
    return isRevoked && addedSections(layout).some(isRevoked) ? "revoked" : undefined;
  }

  #limits(model: string, budget: Budget, { context, artifacts }: Settings): FoldLimits {
    const hard = Math.min(budget.hard, this.#requested?.atMost ?? budget.hard);
    return {
      model,
      budget: { ...budget, hard, target: Math.min(budget.target, hard) },
      images: { count: context.maxImages, bytes: context.maxImageBytes },
      artifacts: artifacts.enabled ? artifacts : undefined,
      calibration: this.#forecaster.calibration(model),
      reserved: () => this.#standingTokens(model),
      predict: (measure) => this.#forecaster.predict(model, measure),
    };
  }

  #standingTokens(model: string): number {
    const count = (text: string): number => countTokens(text, this.#forecaster.calibration(model));
    return (this.#ports.standingSources ?? []).reduce((sum, source) => sum + source.tokens(count), 0);
  }

  /** Finds the layout in force, and anchors the estimates on the branch's last complete call. */
  #resume(): void {
    const { journal } = this.#ports;
    const branch = this.#branch;
    this.#standing = resume(branch, journal);
    const at = branch.messages.findLastIndex(
      (message) => message.role === "assistant" && message.outcome === "complete",
    );
    const reply = branch.messages[at];
    const record = reply && journal.callAt(branch, at);
    const sending = record?.layout ? journal.layout(branch, record.layout, this.#standing.layout) : "native";
    const isStale = record?.layout === null && !stillMeasures(branch, record, at);
    const isKnown = reply?.role === "assistant" && sending && !this.#standing.broken && !isStale;
    this.#forecaster.anchor(
      branch,
      isKnown ? { at, model: record?.model ?? reply.model, sending, isJournalled: record !== undefined } : undefined,
    );
  }
}
