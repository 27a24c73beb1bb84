/** Calls through the library, on the history of the session that is the argument. */

import { ContextEngine } from "@plimsoll/adapter-kit/library/context-engine";
import type { Model } from "@plimsoll/core/models/model";
import { RECALL_TOOL } from "@plimsoll/core/recall/tools";
import { BranchHistory } from "@plimsoll/pi/session/branch-history";
import type { Entry } from "@plimsoll/pi/session/entry";
import { readSession } from "@plimsoll/pi/session/read-session";
import { printStep } from "./steps.ts";

const LATER_ENTRIES = 400;
const MODEL: Model = {
  key: "remote/model",
  contextWindow: 200_000,
  acceptsImages: true,
  prices: { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25 },
};

const entries: Entry[] = [];
readSession(process.argv[2] ?? "", (entry) => entries.push(entry));
const later = entries.splice(-LATER_ENTRIES);
const history = new BranchHistory();
for (const entry of entries) history.add(entry);

const engine = new ContextEngine({
  adapter: {
    contract: "runtime-adapter-v1",
    runtimeId: "bench",
    workingDirectory: process.cwd(),
    snapshotHistory: () => history.snapshot(),
    currentModel: () => MODEL,
  },
  onNotice(message): never {
    throw new Error(message);
  },
});

function prepare(): void {
  const call = engine.prepare();
  if (!call.ok) throw new Error(call.message);
}

await printStep("first call", prepare);
await printStep(`the calls of ${LATER_ENTRIES} more entries`, () => {
  for (const entry of later) {
    if (entry.message?.role === "assistant") {
      prepare();
      engine.record(entry.message);
    }
    history.add(entry);
  }
});
await printStep("recall", async () => {
  const call = { type: "toolCall", id: "recall", name: RECALL_TOOL.name, arguments: { query: "test" } } as const;
  if ((await engine.runTool(call, () => "")).isError) throw new Error("Recall failed.");
});
await printStep("a call after a context edit", () => {
  history.replace(history.messages.length - 2, null);
  prepare();
});
engine.close();
