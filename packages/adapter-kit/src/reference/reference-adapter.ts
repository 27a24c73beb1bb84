import { resolve } from "node:path";
import { type CapabilityDeclarations, negotiateCapability, supported } from "@plimsoll/core/adapter/capabilities";
import {
  type CallFailure,
  type CompletingAdapter,
  callFailure,
  type HistorySnapshot,
} from "@plimsoll/core/adapter/contract";
import {
  type AssistantMessage,
  type ToolCallBlock,
  type ToolDefinition,
  textOf,
  toolCallsOf,
} from "@plimsoll/core/history/message";
import type { LocalKvDecision } from "@plimsoll/core/local-kv/port";
import { LocalKvReuse } from "@plimsoll/core/local-kv/reuse";
import type { Model } from "@plimsoll/core/models/model";
import { untilAborted } from "@plimsoll/engine/until-aborted";
import { ContextEngine, type PreparedCall, type RunTool } from "../library/context-engine.ts";
import type { EngineOptions } from "../library/options.ts";
import { HistoryFile } from "./history-file.ts";
import { type ModelChoice, modelOf } from "./model-choice.ts";
import type { NewMessage } from "./new-message.ts";
import { replyOf } from "./reply.ts";
import { systemPatch } from "./system-patch.ts";
import { type Completion, type SendOptions, type Transport, TransportError } from "./transport.ts";

export interface ReferenceAdapterOptions extends EngineOptions {
  /** The session's history. It is made if it is absent, and resumed if not. */
  file: string;
  model: ModelChoice;
  complete: Transport;
  /** Where these two are left out, a resumed session keeps what it had. */
  system?: string;
  tools?: readonly ToolDefinition[];
  workingDirectory?: string;
}

export interface Answer {
  ok: true;
  reply: AssistantMessage;
  text: string;
  cutShort: boolean;
  /** Set while local KV reuse is on. The tokens that were really reused are `reply.usage.cacheRead`. */
  localKv?: LocalKvDecision;
}

/** A whole session for your own loop: a history file, the engine over it, and a callback that reaches the model. */
export class ReferenceAdapter implements CompletingAdapter {
  readonly contract = "runtime-adapter-v1";
  readonly runtimeId = "reference";
  readonly workingDirectory: string;
  readonly #options: ReferenceAdapterOptions;
  readonly #closing = new AbortController();
  readonly #localKv = new LocalKvReuse();
  #model: Model;
  #transport: Transport;
  #history: HistoryFile;
  #engine: ContextEngine;
  #isBusy = false;

  constructor(options: ReferenceAdapterOptions) {
    this.#options = { ...options, file: resolve(options.file) };
    this.workingDirectory = resolve(options.workingDirectory ?? ".");
    [this.#model, this.#transport] = [modelOf(options.model), options.complete];
    this.#history = HistoryFile.open(this.#options.file, this.workingDirectory);
    this.#engine = this.#engineOver(this.#history);
    const patch = systemPatch(this.#history.messages, options);
    if (patch) this.append(patch);
  }

  snapshotHistory(): HistorySnapshot {
    this.#closing.signal.throwIfAborted();
    return { contract: "runtime-history-v1", messages: this.#history.messages };
  }

  currentModel(): Model {
    return this.#model;
  }

  setModel(model: ModelChoice, complete: Transport = this.#transport): void {
    this.#expectIdle();
    [this.#model, this.#transport] = [modelOf(model), complete];
  }

  capabilityDeclarations(): CapabilityDeclarations {
    const not = (reason: string): { supported: false; reason: string } => ({ supported: false, reason });
    return {
      compaction: not("The history is never rewritten. Folds keep each request within the window."),
      "provider-continuation": not("The callback is given the whole request each time."),
      embeddings: not("Retrieval and recall match words; no vectors are kept."),
      "local-kv-reuse": this.#transport.localKv ? supported("local-kv-reuse") : not("The callback has no KV port."),
    };
  }

  /** Stores a message. A string is one from the user. */
  append(message: string | NewMessage): void {
    this.#expectIdle();
    this.#history.append(
      typeof message === "string" ? { role: "user", content: [{ type: "text", text: message }] } : message,
    );
  }

  async complete({ signal, onText }: Partial<Omit<SendOptions, "localKv">> = {}): Promise<Answer | CallFailure> {
    const closing = this.#closing.signal;
    if (closing.aborted) return callFailure("adapter-closed", closing.reason);
    return this.#alone(async () => {
      const prepared = this.#engine.prepare(this.#transport.endpoint);
      if (!prepared.ok) return prepared;
      const sent = await this.#send(prepared, { signal: AbortSignal.any([closing, signal ?? closing]), onText });
      if (!sent.ok) return sent;
      const { cutShort = false } = sent.completion;
      const reply = this.#history.append(replyOf(sent.completion, this.#model));
      this.#engine.record(reply);
      return { ok: true, reply, text: textOf(reply), cutShort, localKv: sent.localKv };
    });
  }

  /** Answers, in order, the last reply's calls that have no result yet. Returns whether there were any. */
  runTools(run: RunTool, { signal }: { signal?: AbortSignal } = {}): Promise<boolean> {
    return this.#alone(async () => {
      const calls = this.#openCalls();
      for (const call of calls) {
        signal?.throwIfAborted();
        this.#closing.signal.throwIfAborted();
        const outcome = await this.#engine.runTool(call, run, signal);
        this.#history.append({ role: "toolResult", toolCallId: call.id, toolName: call.name, ...outcome });
      }
      return calls.length > 0;
    });
  }

  rebuildDerivedState(): void {
    this.#expectIdle();
    this.#history = this.#history.reread();
    this.#engine.close();
    this.#engine = this.#engineOver(this.#history);
  }

  /** Also stops a call that is under way. */
  shutdown(): void {
    if (this.#closing.signal.aborted) return;
    this.#closing.abort(new Error("The adapter has been shut down."));
    this.#engine.close();
  }

  #engineOver({ sessionId }: HistoryFile): ContextEngine {
    return new ContextEngine({ ...this.#options, adapter: this, sessionId });
  }

  async #send(
    { request, policyKey, reusesLocalKv }: PreparedCall,
    { signal, onText }: SendOptions,
  ): Promise<{ ok: true; completion: Completion; localKv?: LocalKvDecision } | CallFailure> {
    const transport = this.#transport;
    const port = reusesLocalKv && negotiateCapability(this, "local-kv-reuse").supported ? transport.localKv : undefined;
    const scope = [request.model.key, request.system, request.tools, transport.endpoint, transport.options, policyKey];
    try {
      const localKv = port && (await this.#localKv.decide(port, { scope, items: request.messages }, signal));
      const way = localKv && (localKv.outcome === "hit" ? "reuse" : "replay");
      const completion = await untilAborted(signal, () => transport(request, { signal, onText, localKv: way }));
      // If the port cannot remember this call, the next is a miss, which is always right.
      if (localKv?.fingerprint) await port?.remember(localKv.fingerprint, signal).catch(() => {});
      this.#closing.signal.throwIfAborted();
      return { ok: true, completion, localKv };
    } catch (error) {
      if (signal.aborted)
        return callFailure(this.#closing.signal.aborted ? "adapter-closed" : "aborted", signal.reason);
      const kind = error instanceof TransportError ? error.kind : "transient";
      const retryable = kind === "too-long" ? this.#engine.refusedAsTooLong() : kind === "transient";
      return callFailure("transport-failed", error, retryable);
    }
  }

  #openCalls(): ToolCallBlock[] {
    const { messages } = this.#history;
    const at = messages.findLastIndex(({ role }) => role !== "toolResult" && role !== "system");
    const reply = messages[at];
    const answered = messages.slice(at).flatMap((message) => (message.role === "toolResult" ? message.toolCallId : []));
    const calls = reply?.role === "assistant" && reply.outcome === "complete" ? toolCallsOf(reply) : [];
    return calls.filter(({ id }) => !answered.includes(id));
  }

  #expectIdle(): void {
    this.#closing.signal.throwIfAborted();
    if (this.#isBusy) throw new Error("A call or a tool of this session is under way. Await it first.");
  }

  async #alone<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#expectIdle();
    this.#isBusy = true;
    try {
      return await work();
    } finally {
      this.#isBusy = false;
    }
  }
}
