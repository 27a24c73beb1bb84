import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { CapabilityDeclarations } from "@plimsoll/core/adapter/capabilities";
import type { ConformanceFixture, ConformanceSubject } from "@plimsoll/core/adapter/conformance-subject";
import {
  type CallResult,
  type CompletingAdapter,
  callFailure,
  type HistorySnapshot,
} from "@plimsoll/core/adapter/contract";
import { DEFAULT_SETTINGS, type Settings } from "@plimsoll/core/config/schema";
import type { AssistantMessage, Message } from "@plimsoll/core/history/message";
import type { Model } from "@plimsoll/core/models/model";
import { ManagedSession } from "@plimsoll/engine/plans/managed-session";
import { toMessage, toUsage } from "../../session/messages.ts";
import { outgoingMessages } from "../outgoing.ts";
import { PiAdapter } from "../pi-adapter.ts";
import { type GateHost, PrivacyGate } from "../privacy/gate.ts";
import { RequestGuard } from "../privacy/requests.ts";
import { type Sessions, standInSessions } from "./stand-in-sessions.ts";

/** The extension's adapter, privacy gate, request guard and outgoing code, under a stand-in for Pi's loop. */
export function piSubject(sessionsIn: (cwd: string) => Sessions = standInSessions): ConformanceSubject {
  return { runtimeId: "pi", open: (fixture) => new StandInLoop(fixture, sessionsIn(fixture.workingDirectory)) };
}

interface Parts {
  adapter: PiAdapter;
  gate: PrivacyGate;
  guard: RequestGuard;
  managed: ManagedSession;
}

/** Calls our code as Pi's hooks do. Sending, retrying and retiring a context are Pi's own work, and are imitated. */
class StandInLoop implements CompletingAdapter {
  readonly contract: PiAdapter["contract"];
  readonly runtimeId: string;
  readonly workingDirectory: string;
  readonly #fixture: ConformanceFixture;
  readonly #sessions: Sessions;
  #parts: Parts;
  #notice = "";
  #isAborted = false;
  #isRetired = false;

  constructor(fixture: ConformanceFixture, sessions: Sessions) {
    [this.#fixture, this.#sessions] = [fixture, sessions];
    for (const message of fixture.messages) this.#store(message);
    this.#parts = this.#build();
    this.contract = this.#parts.adapter.contract;
    this.runtimeId = this.#parts.adapter.runtimeId;
    this.workingDirectory = this.#parts.adapter.workingDirectory;
  }

  snapshotHistory(): HistorySnapshot {
    return this.#parts.adapter.history().snapshot();
  }

  currentModel(): Model {
    return this.#parts.adapter.currentModel();
  }

  capabilityDeclarations(): CapabilityDeclarations {
    return this.#parts.adapter.capabilityDeclarations();
  }

  async complete(): Promise<CallResult> {
    if (this.#isRetired) return callFailure("adapter-closed", "Pi has retired this session.");
    const { adapter, gate, guard, managed } = this.#parts;
    const { model, transport } = this.#fixture;
    const list = structuredClone(this.#sessions.buildSessionContext().messages);
    this.#isAborted = false;
    guard.turnStarts(adapter.context);
    const messages = await guard.messages(adapter.context, () => {
      adapter.adoptChanges(list);
      const { layout } = managed.planner.plan();
      return outgoingMessages(adapter, managed.planner.branch(), layout, list, gate.cleaner());
    });
    const payload = { model: model.id, messages };
    const checked = (await guard.payload(adapter.context, payload)) ?? payload;
    try {
      if (this.#isAborted) return callFailure("privacy-enforcement-failed", this.#notice);
      const content = [{ type: "text", text: await transport(checked) }];
      const ended = { role: "assistant", content, provider: model.provider, model: model.id, usage: toUsage({}) };
      const reply = toMessage(ended, "", Date.now()) as AssistantMessage;
      managed.record(reply, gate.noteReply(reply));
      return { ok: true, reply: { ...reply, id: this.#store(reply) } };
    } catch (error) {
      return callFailure("transport-failed", error, true);
    } finally {
      gate.endTurn();
    }
  }

  /** As when Pi reloads its extensions. */
  rebuildDerivedState(): void {
    this.#parts.managed.close();
    this.#parts = this.#build();
  }

  shutdown(): void {
    this.#parts.managed.close();
    this.#isRetired = true;
  }

  #store({ id: _, time: timestamp, ...message }: Message): string {
    const { provider, id: model } = this.#fixture.model;
    const origin = message.role === "assistant" && { api: "openai-completions", provider, model, stopReason: "stop" };
    return this.#sessions.appendMessage({ ...message, ...origin, timestamp } as Parameters<
      Sessions["appendMessage"]
    >[0]);
  }

  #build(): Parts {
    const { agentDir, sanitiser } = this.#fixture;
    const adapter = new PiAdapter(this.#context());
    const settings = (): Settings => DEFAULT_SETTINGS;
    const managed = new ManagedSession({ adapter, agentDir, sessionId: "conformance", settings, onFault: () => {} });
    const host: GateHost = { agentDir, adapter, settings, journal: () => managed.journal, tellOnce: () => {} };
    const gate = new (class extends PrivacyGate {
      override view(...policy: Parameters<PrivacyGate["view"]>): ReturnType<PrivacyGate["view"]> {
        sanitiser();
        return super.view(...policy);
      }
    })(host);
    adapter.filter = (): HistorySnapshot => gate.snapshot();
    return { adapter, gate, guard: new RequestGuard(host, gate), managed };
  }

  #context(): ExtensionContext {
    const sessions = (): Sessions => {
      if (this.#isRetired) throw new Error("This extension context is stale.");
      return this.#sessions;
    };
    const context = {
      cwd: this.#fixture.workingDirectory,
      model: { ...this.#fixture.model, api: "openai-completions" },
      hasUI: true,
      ui: {
        notify: (notice: string): void => {
          this.#notice = notice;
        },
      },
      abort: (): void => {
        this.#isAborted = true;
      },
      get sessionManager(): Sessions {
        return sessions();
      },
    };
    return context as unknown as ExtensionContext;
  }
}
