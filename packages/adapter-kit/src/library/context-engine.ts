import { homedir } from "node:os";
import {
  type CallFailure,
  callFailure,
  type HistorySnapshot,
  type RuntimeAdapter,
} from "@plimsoll/core/adapter/contract";
import { AFTER_OVERFLOW } from "@plimsoll/core/adapter/overflow";
import { budgetFor } from "@plimsoll/core/budget/budget";
import type { Settings } from "@plimsoll/core/config/schema";
import { Branch } from "@plimsoll/core/history/branch";
import {
  type AssistantMessage,
  type ToolCallBlock,
  type ToolResultMessage,
  textOf,
} from "@plimsoll/core/history/message";
import { splitKey } from "@plimsoll/core/models/model";
import { AS_STORED } from "@plimsoll/core/planner/layout";
import type { Plan } from "@plimsoll/core/planner/plan";
import { clearanceFor, isOpen, type Policy, whyClosed } from "@plimsoll/core/privacy/destination";
import { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import type { Receipt } from "@plimsoll/core/privacy/provenance";
import { artifactPosition, searchArtifact } from "@plimsoll/core/recall/artifact-search";
import { headingAt } from "@plimsoll/core/recall/originals";
import { type Page, pageTokensFor } from "@plimsoll/core/recall/pages";
import { recall } from "@plimsoll/core/recall/recall";
import { isRecallTool, RECALL_TOOL } from "@plimsoll/core/recall/tools";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { ManagedSession } from "@plimsoll/engine/plans/managed-session";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import { ToolCallGuard } from "@plimsoll/engine/privacy/tool-calls";
import { agentDir as defaultAgentDir } from "@plimsoll/engine/storage/agent-dir";
import * as z from "zod";
import { HistoryCopy } from "./history-copy.ts";
import { layeredSettings } from "./layered-settings.ts";
import type { EngineOptions } from "./options.ts";
import type { PlannedRequest } from "./planned-request.ts";
import { requestOf } from "./request-of.ts";
import { contentOfOutput } from "./tool-output.ts";

export interface ContextEngineOptions extends EngineOptions {
  adapter: RuntimeAdapter;
  /** Names the session's journal. Without it nothing is journalled, and a restart folds afresh. */
  sessionId?: string;
}

export interface PreparedCall {
  ok: true;
  request: PlannedRequest;
  /** The privacy policy that it was filtered under, as a key. It holds no word of the session. */
  policyKey: string;
  /** Whether the settings ask for local KV reuse. */
  reusesLocalKv: boolean;
}

export type ToolOutcome = Pick<ToolResultMessage, "content" | "isError">;

/**
 * Runs one of your tools, and may be async. It returns text, bytes of text, or text and image blocks; any other value
 * is sent as JSON. What it throws becomes an error result for the model.
 */
export type RunTool = (call: ToolCallBlock) => unknown;

/** Some models fill a parameter that they do not use with null. */
const text = z
  .string()
  .nullish()
  .transform((value) => value ?? "");
const count = z.coerce.number().int().default(0);
const recallArguments = z.object({ query: text, handle: text, artifactId: text, page: count, maxMatches: count });

/** Planning, recall and privacy for one session of your own loop: the planner, filter and journal that Pi gets. */
export class ContextEngine {
  readonly #options: ContextEngineOptions;
  readonly #settings: () => Settings;
  readonly #managed: ManagedSession;
  readonly #filter: PrivacyFilter;
  readonly #tools: ToolCallGuard;
  readonly #history = new HistoryCopy();
  readonly #told = new Set<string>();
  /** That of the last call, so that recall returns only what the reply that asked could have seen. */
  #policy: Policy | undefined;
  #sent: { plan: Plan; receipt: Receipt | undefined } | undefined;
  /** The size of the last request that was refused as too long, until one is answered. */
  #refusedTokens = Number.POSITIVE_INFINITY;

  constructor(options: ContextEngineOptions) {
    const { adapter, sessionId, findSecrets, agentDir = defaultAgentDir() } = options;
    const { contract, runtimeId, workingDirectory } = adapter;
    const resolved = layeredSettings(new SettingsFiles(agentDir, workingDirectory), options.settings);
    const onFault = (message: string): void => this.#tell(message);
    this.#options = options;
    this.#settings = (): Settings => {
      const { settings, notices } = resolved();
      notices.forEach(onFault);
      return settings;
    };
    this.#managed = new ManagedSession({
      adapter: {
        contract,
        runtimeId,
        workingDirectory,
        snapshotHistory: () => this.#filtered(),
        currentModel: () => adapter.currentModel(),
      },
      agentDir,
      sessionId,
      onFault,
      settings: this.#settings,
    });
    const { find, digest } = secretScanner(agentDir, onFault);
    this.#filter = new PrivacyFilter(
      { digest, find: (text) => [...find(text), ...(findSecrets?.(text) ?? [])] },
      {
        workingDirectory,
        home: homedir(),
        receiptOf: (reply, after) => this.#managed.journal.call(reply.time, after)?.privacy,
      },
    );
    this.#tools = new ToolCallGuard({
      unfiltered: () => this.#history.snapshot.messages,
      caller: () => this.#history.snapshot.messages.findLast((message) => message.role === "assistant")?.model ?? "",
      secretOf: (placeholder) => {
        this.#view();
        return this.#filter.secretOf(placeholder);
      },
    });
  }

  /**
   * The next call's request. `endpoint` is the base URL that it will go to; without one the model counts as remote.
   * If planning fails the whole history is sent, filtered. If filtering fails there is no request.
   */
  prepare(endpoint?: string): PreparedCall | CallFailure {
    this.#sent = undefined;
    let receipt: Receipt | undefined;
    try {
      this.#history.follow(this.#options.adapter.snapshotHistory());
      this.#policy = this.#policyFor(endpoint);
      const closed = whyClosed(this.#policy);
      if (closed) return callFailure("privacy-enforcement-failed", `Nothing was sent: ${closed}.`);
      receipt = isOpen(this.#policy) ? undefined : this.#view().receipt;
    } catch (error) {
      return callFailure("privacy-enforcement-failed", `Nothing was sent, because the privacy check failed: ${error}`);
    }
    const facts = { policyKey: JSON.stringify(this.#policy), reusesLocalKv: this.#settings().localKvReuse.enabled };
    try {
      const { planner } = this.#managed;
      const plan = planner.plan();
      if (plan.tooLarge) {
        const sizes = `about ${plan.estimatedTokens} tokens, and ${plan.model.key} takes ${plan.budget.window}`;
        return callFailure("request-too-large", `Nothing was sent. With the system prompt the message is ${sizes}.`);
      }
      this.#sent = { plan, receipt };
      return { ok: true, request: requestOf(planner.branch(), plan.layout, plan.model), ...facts };
    } catch (error) {
      this.#tell(`Planning failed, so the whole history was sent: ${error}`);
      const model = this.#options.adapter.currentModel();
      return { ok: true, request: requestOf(Branch.of(this.#filtered().messages), AS_STORED, model), ...facts };
    }
  }

  /** Takes the reply to the prepared call, as the history holds it. Call it before anything else. */
  record(reply: AssistantMessage): void {
    if (this.#sent) this.#managed.record(reply, this.#sent.receipt);
    [this.#sent, this.#refusedTokens] = [undefined, Number.POSITIVE_INFINITY];
  }

  /**
   * Says that the provider refused the prepared call as too long. The next one is folded to well under its size.
   * Returns whether a retry is worthwhile, which it is not once folding has stopped making the request smaller.
   */
  refusedAsTooLong(): boolean {
    if (!this.#sent) return false;
    const [tokens, before] = [this.#sent.plan.estimatedTokens, this.#refusedTokens];
    this.#refusedTokens = tokens;
    this.#managed.planner.requestFold(Math.floor(tokens * AFTER_OVERFLOW));
    return tokens < before;
  }

  /**
   * Answers a tool call. Recall is answered here. Any other goes to `run` with its secrets' placeholders turned back
   * into their values, or is refused; so run no tool but through this, and store the call as the model wrote it.
   */
  async runTool(call: ToolCallBlock, run: RunTool, signal?: AbortSignal): Promise<ToolOutcome> {
    const outcome = (output: unknown, isError = false): ToolOutcome => ({ content: contentOfOutput(output), isError });
    const { adapter, confirm } = this.#options;
    try {
      this.#history.follow(adapter.snapshotHistory());
      if (isRecallTool(call.name)) return outcome(this.#recall(call));
      const input = structuredClone(call.arguments);
      const ui = {
        confirm: async (_: string, question: string): Promise<boolean> => (await confirm?.(question)) === true,
      };
      const surroundings = { cwd: adapter.workingDirectory, hasUI: confirm !== undefined, ui, signal };
      const refusal = await this.#tools.beforeTool({ toolName: call.name, input }, surroundings);
      return refusal ? outcome(refusal.reason, true) : outcome(await run({ ...call, arguments: input }));
    } catch (error) {
      return outcome(error instanceof Error ? error.message : String(error), true);
    }
  }

  /** Stores what was learned of the model's tokens. */
  close(): void {
    this.#managed.close();
  }

  #recall(call: ToolCallBlock): Page {
    const request = recallArguments.parse(call.arguments);
    const { planner } = this.#managed;
    const settings = this.#settings();
    const pageTokens = pageTokensFor(budgetFor(this.#options.adapter.currentModel(), settings));
    if (call.name === RECALL_TOOL.name) return recall(planner.workspace(), request, pageTokens);
    const branch = planner.branch();
    const at = artifactPosition(branch, request.artifactId);
    const maxMatches = Math.max(0, request.maxMatches) || settings.artifacts.maxSearchMatches;
    const artifact = { heading: headingAt(branch, at), text: textOf(branch.at(at)) };
    return searchArtifact(artifact, { query: request.query, maxMatches }, pageTokens);
  }

  #policyFor(endpoint?: string): Policy {
    const [provider, model] = splitKey(this.#options.adapter.currentModel().key);
    return clearanceFor({ provider, model, endpoint }, this.#settings()).policy;
  }

  #view(): FilteredHistory {
    return this.#filter.apply(this.#history.snapshot, this.#policy ?? this.#policyFor());
  }

  #filtered(): HistorySnapshot {
    const { snapshot } = this.#history;
    return this.#policy && isOpen(this.#policy) ? snapshot : { ...snapshot, messages: this.#view().messages };
  }

  #tell(message: string): void {
    if (this.#told.has(message)) return;
    this.#told.add(message);
    if (this.#options.onNotice) this.#options.onNotice(message);
    else process.emitWarning(message, "Plimsoll");
  }
}
