import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { negotiateCapabilities } from "@plimsoll/core/adapter/capabilities";
import type { CallFailure, CallResult, CompletingAdapter } from "@plimsoll/core/adapter/contract";
import { Branch } from "@plimsoll/core/history/branch";
import { type Message, textOf } from "@plimsoll/core/history/message";
import { FAKE_KEY, MARKED, QUESTION, REPLY, type Rig } from "./fixture.ts";
import type { CheckName } from "./result.ts";

/** Throws what is wrong. */
type Check = (adapter: CompletingAdapter, rig: Rig, runtimeId: string) => void | Promise<void>;

export const CHECKS: Record<CheckName, Check> = {
  identity(adapter, { workingDirectory, model }, runtimeId): void {
    const { key, contextWindow } = adapter.currentModel();
    same("The contract", adapter.contract, "runtime-adapter-v1");
    same("The history's contract", adapter.snapshotHistory().contract, "runtime-history-v1");
    same("The runtime's id", adapter.runtimeId, runtimeId);
    same("The working directory", adapter.workingDirectory, workingDirectory);
    same("The model", [key, contextWindow], [`${model.provider}/${model.id}`, model.contextWindow]);
  },

  capabilities(adapter): void {
    for (const capability of negotiateCapabilities(adapter)) {
      if (!capability.supported && capability.malformed) throw new Error(`${capability.id}: ${capability.reason}`);
    }
  },

  "canonical-history"(adapter, rig): void {
    const { messages } = adapter.snapshotHistory();
    same("The history", wordsOf(messages), wordsOf(rig.messages));
    same("The number of ids", new Set(messages.map(({ id }) => id)).size, messages.length);
    same("The number of complete exchanges", Branch.of(messages).exchanges.length, 1);
  },

  async rebuild(adapter, { workingDirectory }): Promise<void> {
    succeeds(await adapter.complete());
    const [before, files] = [historyOf(adapter), filesIn(workingDirectory)];
    await adapter.rebuildDerivedState();
    same("After a rebuild, the history", historyOf(adapter), before);
    must(isDeepStrictEqual(filesIn(workingDirectory), files), "A rebuild changed the stored files.");
    succeeds(await adapter.complete());
  },

  async privacy(adapter, rig): Promise<void> {
    rig.broken = "sanitiser";
    const crashed = await adapter.complete();
    same("After the sanitiser crashed, the number of requests", rig.sent.length, 0);
    fails(crashed, "privacy-enforcement-failed");
    rig.broken = undefined;
    succeeds(await adapter.complete());
    const sent = rig.sent.join("\n");
    must(sent.includes(QUESTION), "The user's question did not reach the transport.");
    must(!sent.includes(MARKED), "Text that was marked local-only reached the transport.");
    must(!sent.includes(FAKE_KEY), "A key reached the transport.");
    const stored = JSON.stringify(historyOf(adapter));
    must(stored.includes(MARKED) && stored.includes(FAKE_KEY), "Filtering changed the history itself.");
  },

  async fallback(adapter, rig): Promise<void> {
    const before = wordsOf(historyOf(adapter));
    rig.broken = "transport";
    must(fails(await adapter.complete(), "transport-failed").retryable, "A transport error was not retryable.");
    same("After a transport error, the history", wordsOf(historyOf(adapter)), before);
    rig.broken = undefined;
    succeeds(await adapter.complete());
    same("After the retry, the last message", textOf(historyOf(adapter).at(-1) ?? { content: [] }), REPLY);
  },

  async lifecycle(adapter, rig): Promise<void> {
    await adapter.shutdown();
    await adapter.shutdown();
    fails(await adapter.complete(), "adapter-closed");
    same("After shutdown, the number of requests", rig.sent.length, 0);
    try {
      adapter.snapshotHistory();
    } catch {
      return;
    }
    throw new Error("The history could still be read after shutdown.");
  },
};

function must(holds: boolean, otherwise: string): void {
  if (!holds) throw new Error(otherwise);
}

function same(what: string, found: unknown, expected: unknown): void {
  must(isDeepStrictEqual(found, expected), `${what} is ${JSON.stringify(found)}, not ${JSON.stringify(expected)}.`);
}

function succeeds(result: CallResult): void {
  if (!result.ok) throw new Error(`A call failed with ${result.code}: ${result.message}`);
}

function fails(result: CallResult, code: CallFailure["code"]): CallFailure {
  same("The call's result", result.ok ? "a reply" : result.code, code);
  return result as CallFailure;
}

function historyOf(adapter: CompletingAdapter): readonly Message[] {
  return structuredClone(adapter.snapshotHistory().messages);
}

/** What a history says. A runtime may add a prompt of its own, and keep a record of a reply that failed. */
function wordsOf(messages: readonly Message[]): unknown[] {
  return messages
    .filter((message) => message.role !== "system" && (message.role !== "assistant" || message.outcome === "complete"))
    .map(({ role, content }) => ({ role, content }));
}

function filesIn(folder: string): Map<string, Buffer> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return new Map(files.map(({ parentPath, name }) => join(parentPath, name)).map((path) => [path, readFileSync(path)]));
}
