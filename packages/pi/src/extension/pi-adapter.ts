import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type CapabilityDeclarations, type CapabilitySource, supported } from "@plimsoll/core/adapter/capabilities";
import type { HistorySnapshot, RuntimeAdapter } from "@plimsoll/core/adapter/contract";
import { isSent } from "@plimsoll/core/history/branch";
import type { Message } from "@plimsoll/core/history/message";
import { type Model, splitKey } from "@plimsoll/core/models/model";
import { isSameJson } from "@plimsoll/core/privacy/strings";
import { BranchHistory } from "../session/branch-history.ts";
import { toEntry } from "../session/entry.ts";
import { asAmount } from "../session/fields.ts";
import { modelKey, toMessage } from "../session/messages.ts";
import { align } from "./alignment.ts";
import type { PiMessage } from "./pi-types.ts";

/** What Pi assumes of a model that states no window. */
const USUAL_WINDOW = 128_000;

/** A live Pi session, behind the adapter contract. */
export class PiAdapter implements RuntimeAdapter, CapabilitySource {
  readonly contract = "runtime-adapter-v1";
  readonly runtimeId = "pi";
  readonly workingDirectory: string;
  /** Pi makes a context for each event, and retires them all when the session is replaced. */
  context: ExtensionContext;
  /** What stands between the session and the planner. */
  filter: (() => HistorySnapshot) | undefined;
  /** Undefined while calls are continued, which takes the extension. */
  whyNoContinuation: () => string | undefined = () => "The extension is not running in this session.";
  #history = new BranchHistory();
  #leafId: string | null = null;
  /** How many of the history's messages have been compared with what a hook was given. */
  #compared = 0;

  constructor(context: ExtensionContext) {
    this.context = context;
    this.workingDirectory = context.cwd;
  }

  capabilityDeclarations(): CapabilityDeclarations {
    const reason = this.whyNoContinuation();
    return {
      compaction: supported("compaction"),
      "provider-continuation": reason ? { supported: false, reason } : supported("provider-continuation"),
      embeddings: supported("embeddings"),
      "local-kv-reuse": { supported: false, reason: "Pi gives extensions no access to a local model's KV state." },
    };
  }

  /** The active branch. It reads back from the leaf only as far as the last entry that it knows. */
  history(): BranchHistory {
    const { sessionManager } = this.context;
    const leafId = sessionManager.getLeafId();
    const added: object[] = [];
    let id = leafId;
    while (id && id !== this.#leafId) {
      const entry = sessionManager.getEntry(id);
      if (entry) added.push(entry);
      id = entry?.parentId ?? null;
    }
    if ((id ?? null) !== this.#leafId) [this.#history, this.#compared] = [new BranchHistory(), 0];
    for (const entry of added.reverse()) this.#history.add(toEntry(entry));
    this.#leafId = leafId;
    return this.#history;
  }

  snapshotHistory(): HistorySnapshot {
    return this.filter?.() ?? this.history().snapshot();
  }

  /**
   * An extension that ran before us may have changed or removed a message, perhaps to hide a secret. A fold quotes the
   * history, so the history takes the form in which each message first reaches us.
   */
  adoptChanges(list: readonly PiMessage[]): void {
    const history = this.history();
    const from = Math.max(this.#compared, history.keptFrom);
    const { copies } = align(history.messages, from, history.keptFrom, list);
    // If not even the newest message is there, the list is another extension's work, and no guide to what is withdrawn.
    const newest = history.messages.slice(from).findLast((message) => message.role !== "system" && isSent(message));
    if (newest && !copies.has(newest.id)) throw new Error("another extension has replaced the session's messages");
    for (let index = from; index < history.messages.length; index++) {
      const stored = history.messages[index] as Message;
      if (stored.role === "system" || !isSent(stored)) continue;
      const copy = copies.get(stored.id);
      const seen = copy ? toMessage(copy, stored.id, stored.time) : null;
      if (!isSameJson(seen?.content, stored.content)) history.replace(index, seen);
    }
    this.#compared = history.messages.length;
  }

  currentModel(): Model {
    const model =
      this.context.model?.api === "pi-virtual" ? (this.#lastDestination() ?? this.context.model) : this.context.model;
    return modelOf(model);
  }

  /** A router does not say where a call will go. The best guess is where the last one went. */
  #lastDestination(): ExtensionContext["model"] {
    const reply = this.history().messages.findLast((message) => message.role === "assistant" && isSent(message));
    if (reply?.role !== "assistant") return undefined;
    return this.context.modelRegistry.find(...splitKey(reply.model));
  }
}

export function modelOf(model: ExtensionContext["model"]): Model {
  const lifetime = model?.promptCache?.[process.env.PI_CACHE_RETENTION === "long" ? "long" : "short"];
  const price = (name: keyof Model["prices"]): number => asAmount(model?.cost?.[name]);
  return {
    key: modelKey(model?.provider, model?.id),
    contextWindow: model?.contextWindow || USUAL_WINDOW,
    maxOutputTokens: model?.maxTokens || undefined,
    acceptsImages: model?.input?.includes("image") ?? false,
    prices: {
      input: price("input"),
      output: price("output"),
      cacheRead: price("cacheRead"),
      cacheWrite: price("cacheWrite"),
    },
    cacheLifetimeMs: lifetime && lifetime * 1000,
  };
}
