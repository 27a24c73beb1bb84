// The planner with no runtime around it: a history in memory, and a provider that only counts.
import { settingsSchema } from "@plimsoll/core/config/schema";
import { type Message, promptTokens, textOf, toolCallsOf } from "@plimsoll/core/history/message";
import type { Model } from "@plimsoll/core/models/model";
import { PlanJournal } from "@plimsoll/core/planner/journal";
import type { Plan } from "@plimsoll/core/planner/plan";
import { Planner } from "@plimsoll/core/planner/planner";
import type { JournalRecord } from "@plimsoll/core/planner/records";
import { requestParts } from "@plimsoll/core/planner/request";
import type { Ranker } from "@plimsoll/core/ranking/contest";
import { ARTIFACT_TOOL, RECALL_TOOL } from "@plimsoll/core/recall/tools";
import { countTokens } from "./provider-usage.ts";

export interface PlannedCall {
  plan: Plan;
  request: Message[];
  /** All that the request says, as a model would read it. */
  readonly text: string;
  tokens: number;
}

export const modelOf = (contextWindow: number, fields: Partial<Model> = {}): Model => ({
  key: "mock/model",
  contextWindow,
  maxOutputTokens: 4096,
  acceptsImages: true,
  prices: { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 },
  ...fields,
});

export const PROMPT: Message = {
  role: "system",
  id: "prompt",
  time: 0,
  content: [{ type: "text", text: "You help with code. ".repeat(200) }],
  sections: {},
  toolsAdded: [{ name: "bash", description: "Runs a command.", parameters: {} }, RECALL_TOOL, ARTIFACT_TOOL],
  toolsRemoved: [],
};

const strings = (value: unknown): string[] =>
  value && typeof value === "object" ? Object.values(value).flatMap(strings) : [String(value)];
const wordsOf = (message: Message) =>
  [textOf(message), ...strings(toolCallsOf(message).map((call) => call.arguments))].join("\n");

const sizes = new WeakMap<Message, number>();

function tokensIn(message: Message) {
  const images = message.content.filter((block) => block.type === "image").length;
  const tools = message.role === "system" ? JSON.stringify(message.toolsAdded) : "";
  const size =
    sizes.get(message) ?? 4 + 20 * toolCallsOf(message).length + 800 * images + countTokens(wordsOf(message) + tools);
  sizes.set(message, size);
  return size;
}

export function planning(model: Model = modelOf(200_000), settings: object = {}) {
  const session = {
    model,
    settings: settingsSchema.parse(settings),
    messages: [PROMPT],
    now: 0,
    ranker: undefined as Ranker | undefined,
    /** As they would be on disk. */
    journal: [] as string[],
    calls: [] as PlannedCall[],
    planner: undefined as unknown as Planner,
    /** A new planner on the same history and journal, with the calibration that the last one had. */
    restart() {
      const { planner: last, journal } = session;
      const records: JournalRecord[] = journal.map((line) => JSON.parse(line));
      session.planner = new Planner({
        adapter: {
          contract: "runtime-adapter-v1",
          runtimeId: "test",
          workingDirectory: "/shop",
          snapshotHistory: () => ({ contract: "runtime-history-v1", messages: session.messages }),
          currentModel: () => session.model,
        },
        journal: new PlanJournal(records, (record) => journal.push(JSON.stringify(record))),
        settings: () => session.settings,
        storedCalibration: (key) => last?.calibration(key).calibration,
        now: () => session.now,
        ranker: () => session.ranker,
      });
    },
    /** Plans the next call without making it. */
    plan(): PlannedCall {
      const plan = session.planner.plan();
      const request = requestParts(session.planner.branch(), plan.layout).map((part) => part.message);
      return {
        plan,
        request,
        tokens: request.reduce((sum, message) => sum + tokensIn(message), 0),
        get text() {
          return request.map(wordsOf).join("\n");
        },
      };
    },
    /** Adds messages to the history, with a planned call before each reply. Returns those calls. */
    play(messages: Iterable<Message>): PlannedCall[] {
      const from = session.calls.length;
      for (const message of messages) {
        session.now = Math.max(session.now, message.time);
        if (message.role !== "assistant") {
          session.messages.push(message);
          continue;
        }
        const call = session.plan();
        const usage =
          promptTokens(message.usage) > 0
            ? message.usage
            : { ...message.usage, input: call.tokens, output: tokensIn(message) };
        const reply = { ...message, model: session.model.key, time: session.now, usage };
        session.planner.record(reply);
        session.calls.push(call);
        session.messages.push(reply);
      }
      return session.calls.slice(from);
    },
  };
  session.restart();
  return session;
}

/** Whether a request starts with the whole of an earlier one. */
export const extendsRequest = (later: PlannedCall, earlier: PlannedCall) =>
  earlier.request.every(
    (message, index) =>
      message === later.request[index] || JSON.stringify(message) === JSON.stringify(later.request[index]),
  );
