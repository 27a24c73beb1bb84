// A session with a given text in each place that Plimsoll parses, and all that reads a session.
import { join } from "node:path";
import { indexText, listFiles } from "@plimsoll/engine/index/indexer";
import { closeIndex, withIndex } from "@plimsoll/engine/index/shared-index";
import { scoredCalls } from "@plimsoll/inspector/quality/branch-scores";
import { contendersIn } from "@plimsoll/inspector/quality/contenders";
import { analysisForScoring } from "@plimsoll/inspector/quality/session-score";
import { answerSessionQuery } from "@plimsoll/inspector/workers/session-queries";
import { catalogueIn } from "@plimsoll/inspector/workers/thread-catalogue";
import { piFormat } from "@plimsoll/pi/session/pi-format";
import { chain, header, message, type Row, reply, result, toolCall, usage, user } from "../support/session-files.ts";

export function rowsAround(text: string, values: Row = {}): Row[] {
  let calls = 0;
  const exchange = (toolName: string, given: Row, output: string, isError = false) => [
    reply([toolCall(`call${++calls}`, toolName, { ...given, ...values })], { stopReason: "toolUse", usage: usage(0) }),
    result(`call${calls}`, output, { toolName, isError }),
  ];
  const rows = [
    user(text),
    ...exchange("read", { path: "a.ts" }, text),
    ...exchange("bash", { command: text }, text, true),
    ...exchange("bash", { command: "grep -rn total ." }, text),
    ...exchange("bash", { command: "cat -n b.ts" }, text),
    ...exchange("grep", { pattern: text, path: text }, text),
    ...exchange("read", { path: text }, "One line."),
    ...exchange("write", { path: "c.ts", content: text }, "Written."),
    ...exchange("edit", { path: "c.ts", edits: [{ oldText: text, newText: `${text}.` }] }, "Edited."),
    reply(text),
    message({ role: "bashExecution", command: text, output: text, exitCode: 1 }),
    user("Go on."),
    reply([], { stopReason: "error", errorMessage: text }),
    { type: "compaction", id: "summary", summary: text, firstKeptEntryId: "e20", tokensBefore: 9000 },
    { type: "model_change", id: "switch", provider: "anthropic", modelId: "claude-haiku-4-5" },
    user("What did `total` in a.ts come to?"),
    reply("Twelve.", { provider: "anthropic", model: "claude-haiku-4-5" }),
  ];
  return [header(), ...chain(rows)];
}

/** Each step by name, so that a failure says which. A step's answer is JSON. */
export function viewsOf(path: string, agentDir: string): Record<string, () => Promise<string>> {
  const ask = (name, input = {}) => answerSessionQuery(name, { key: "key", ...input }, target);
  const target = { key: "key", path, synthetic: false, agentDir };
  const database = join(agentDir, "context.db");
  const trial = {
    model: "anthropic/claude-haiku-4-5",
    set: ["context.targetFillRatio=0.05", "context.softLimitRatio=0.06"],
  };
  const last = async () => ({ call: JSON.parse(await ask("session")).calls.length, model: trial.model });
  const atLast = (name, input?) => async () => {
    const place = await last();
    return place.call > 0 ? ask(name, { ...place, ...input }) : "null";
  };
  const each = (rows, name) => Promise.all(rows.map(({ entryId }) => ask(name, { entryId }))).then(String);
  return {
    index: async () => {
      try {
        return withIndex(database, (index) => {
          listFiles(index, piFormat, [path]);
          while (indexText(index, piFormat, [path]).length > 0);
          return JSON.stringify(index.session(path)?.summary);
        });
      } finally {
        closeIndex(database);
      }
    },
    session: () => ask("session"),
    context: atLast("context", { withLeftOut: true }),
    cost: () => ask("cost"),
    transcript: () => ask("transcript"),
    bodies: () => ask("transcriptBodies", { entryIds: Array.from({ length: 24 }, (_, at) => `e${at + 1}`) }),
    compactions: async () => each(JSON.parse(await ask("compactions")), "compaction"),
    switches: () => ask("switches"),
    privacy: atLast("privacy"),
    secrets: () => ask("sentSecrets"),
    replay: () => ask("replay", { trial, jobId: "job" }),
    report: async () => {
      const contenders = contendersIn(agentDir, undefined, [{ kind: "recorded" }, { kind: "replay", ...trial }]);
      const analysis = analysisForScoring(path, await catalogueIn(agentDir), agentDir);
      return JSON.stringify([...scoredCalls(analysis, contenders, agentDir)].map(({ scores }) => scores.length));
    },
    whatIf: atLast("whatIfSwitched"),
    retrieval: atLast("retrieval", { trial }),
  };
}
