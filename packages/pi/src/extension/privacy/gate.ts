import type { Settings } from "@plimsoll/core/config/schema";
import type { AssistantMessage, Message } from "@plimsoll/core/history/message";
import type { PlanJournal } from "@plimsoll/core/planner/journal";
import { type Clearance, clearanceFor, isOpen, type Policy } from "@plimsoll/core/privacy/destination";
import type { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import type { Receipt } from "@plimsoll/core/privacy/provenance";
import type { Secret } from "@plimsoll/core/privacy/secrets";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import type { BranchHistory } from "../../session/branch-history.ts";
import { toEntry } from "../../session/entry.ts";
import { sessionFilter } from "../../session/session-filter.ts";
import type { PiAdapter } from "../pi-adapter.ts";
import { Destinations, type SelectedModel } from "./destinations.ts";
import { type Clean, ListFilter, type Pass } from "./list-filter.ts";

export interface GateHost {
  agentDir: string;
  adapter: PiAdapter;
  settings(): Settings;
  journal(): PlanJournal | undefined;
  tellOnce(message: string): void;
}

/** The call that is under way, or the last one. */
export interface Call {
  model: SelectedModel;
  policy: Policy;
  /** The id of the last message before it. */
  after: string;
  receipt?: Receipt;
  pass?: Pass;
}

/** Holds a live session's privacy filter, and decides which policy each reader of the history gets. */
export class PrivacyGate {
  readonly destinations = new Destinations();
  call: Call | undefined;
  readonly #host: GateHost;
  readonly #filter: PrivacyFilter;
  readonly #lists = new ListFilter();
  /** The journal lacks the calls that the planner failed on. */
  readonly #receipts = new Map<string, Receipt>();
  #isInTurn = false;

  constructor(host: GateHost) {
    const { adapter, agentDir } = host;
    this.#host = host;
    this.#filter = sessionFilter(
      secretScanner(agentDir, (message) => host.tellOnce(message)),
      {
        cwd: adapter.workingDirectory,
        entry: (id) => {
          const entry = adapter.context.sessionManager.getEntry(id);
          return entry && toEntry(entry);
        },
        journal: {
          call: (time, after) => ({
            privacy: this.#receipts.get(`${time}:${after}`) ?? host.journal()?.call(time, after)?.privacy,
            files: host.journal()?.call(time, after)?.files,
          }),
        },
      },
    );
  }

  get isOn(): boolean {
    const { enabled, privacy } = this.#host.settings();
    return enabled && privacy.enabled;
  }

  clearance(model: SelectedModel = this.#host.adapter.context.model): Clearance {
    return clearanceFor(this.destinations.of(model), this.#host.settings());
  }

  /** Call this before `clearance` decides what is really sent. */
  async locate(model: SelectedModel = this.#host.adapter.context.model): Promise<void> {
    const isListed = model && this.isOn && this.#host.settings().privacy.localProviders.includes(model.provider);
    if (isListed) await this.destinations.resolve(model, this.#host.adapter.context);
  }

  /**
   * During a turn it stays that of the turn's call, whatever the user switches to. A tool that reads the history then
   * returns only what the reply that called it could have seen.
   */
  get policy(): Policy {
    return this.#isInTurn && this.call ? this.call.policy : this.clearance().policy;
  }

  /** The branch as it is stored. Nothing in it may be sent. */
  get unfiltered(): readonly Message[] {
    return this.#host.adapter.history().messages;
  }

  view(policy: Policy = this.policy): FilteredHistory {
    return this.#filter.apply(this.#host.adapter.history().snapshot(), policy);
  }

  /** The history that the planner, and so all that derives from it, is given. */
  snapshot(): ReturnType<BranchHistory["snapshot"]> {
    const snapshot = this.#host.adapter.history().snapshot();
    return { ...snapshot, messages: this.#viewIfNeeded(this.policy)?.messages ?? snapshot.messages };
  }

  /** Filters text that is not in the history. If it derives from a message, as a full output does, name that. */
  text(text: string, derivedFromId?: string, policy: Policy = this.policy): string {
    return isOpen(policy) ? text : this.view(policy).text(text, derivedFromId);
  }

  secretOf(placeholder: string): Secret | undefined {
    this.view();
    return this.#filter.secretOf(placeholder);
  }

  beginCall(): Call {
    const { model } = this.#host.adapter.context;
    this.call = { model, policy: this.clearance(model).policy, after: "" };
    this.#isInTurn = true;
    return this.call;
  }

  /** What filters the hook's own messages for the call that has begun. */
  cleaner(): Clean {
    const call = this.call ?? this.beginCall();
    const view = this.#viewIfNeeded(call.policy);
    if (!view) return (messages) => messages;
    call.pass = this.pass(view);
    call.receipt = view.receipt;
    call.after = view.messages.findLast(({ role }) => role !== "system")?.id ?? "";
    return call.pass.clean;
  }

  pass(view: FilteredHistory): Pass {
    return this.#lists.begin(this.unfiltered, view);
  }

  /** Notes how the call that a reply ends was filtered, and returns that. It must come before the reply is stored. */
  noteReply({ time }: Pick<AssistantMessage, "time">): Receipt | undefined {
    if (!this.call || !this.#isInTurn) return undefined;
    const { policy, after, receipt, pass } = this.call;
    const held = pass?.held ?? "normal";
    const noted = held === "normal" ? receipt : { policy, changes: "", ...receipt, held };
    if (noted) this.#receipts.set(`${time}:${after}`, noted);
    return noted;
  }

  endTurn(): void {
    this.#isInTurn = false;
  }

  /** Where everything may go, a fault in the filter is no reason to stop. */
  #viewIfNeeded(policy: Policy): FilteredHistory | undefined {
    if (!isOpen(policy)) return this.view(policy);
    try {
      return this.isOn ? this.view(policy) : undefined;
    } catch (error) {
      this.#host.tellOnce(`The privacy check failed, so only local models can be used: ${causeOf(error)}`);
      return undefined;
    }
  }
}

export function causeOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).split("\n")[0]?.slice(0, 300) ?? "";
}
