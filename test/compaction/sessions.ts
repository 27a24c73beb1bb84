// Generated sessions, and a Pi that resumes one with the built extension.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { storedRunSchema } from "@plimsoll/core/compaction/stored-run";
import { type Pi, type PiOptions, startPi } from "../support/pi.ts";
import type { RecordedRequest, Responder } from "../support/provider.ts";

export const DIST = join(import.meta.dirname, "../../dist");
export const CONSTRAINT = 'Never touch `db/legacy.sql`, and keep "ISO 8601" dates — même en français.';
export const SUMMARY = "## Objective\n- Finish the ledger.\n## Durable Decisions\n- Use `total_0_100`, as it is exact.";

export const isSummaryCall = (request: RecordedRequest) => request.text.includes("You summarise part of a coding");
export const summaryCalls = (pi: Pi) => pi.provider.requests.filter(isSummaryCall);

/** About 2,500 tokens, with a distinct name on each line. */
const moduleText = (turn: number) =>
  Array.from({ length: 200 }, (_, line) => `export const total_${turn}_${line} = add(${line}, ${turn});`).join("\n");

const ZERO = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** Each turn is a request, a read, a command and an answer. The first request is `CONSTRAINT`. */
export function turns(count: number, request = (turn: number) => `Look at module ${turn}.`): object[] {
  const reply = (stopReason: string, ...content: object[]) => ({
    ...{ role: "assistant", api: "anthropic-messages", provider: "messages", model: "200k", stopReason, content },
    usage: { ...ZERO, totalTokens: 0, cost: { ...ZERO, total: 0 } },
  });
  const exchange = (id: string, name: string, input: object, text: string) => [
    reply("toolUse", { type: "toolCall", id, name, arguments: input }),
    { role: "toolResult", toolCallId: id, toolName: name, isError: false, content: [{ type: "text", text }] },
  ];
  return Array.from({ length: count }, (_, turn) => [
    { role: "user", content: turn === 0 ? CONSTRAINT : request(turn) },
    ...exchange(`r${turn}`, "read", { path: `src/module${turn}.ts` }, moduleText(turn)),
    ...exchange(`b${turn}`, "bash", { command: `npm test -- module${turn}` }, "1 passed"),
    reply("stop", { type: "text", text: `Module ${turn} is sound.` }),
  ]).flat();
}

interface Options extends PiOptions {
  messages: object[];
  /** plimsoll.json. */
  config?: object;
  summarise?: Responder;
}

export async function resume({ messages, config = {}, summarise = () => SUMMARY, ...options }: Options) {
  const folder = mkdtempSync(join(tmpdir(), "plimsoll-compaction-"));
  const start = Date.UTC(2026, 0);
  const entries = messages.map((message, index) => ({
    ...{ type: "message", id: `e${index}`, parentId: index > 0 ? `e${index - 1}` : null },
    timestamp: new Date(start + index * 1000),
    message: { ...message, timestamp: start + index * 1000 },
  }));
  const header = { type: "session", version: 3, id: "generated", timestamp: new Date(start), cwd: folder };
  const session = join(folder, "generated.jsonl");
  writeFileSync(session, [header, ...entries].map((entry) => `${JSON.stringify(entry)}\n`).join(""));
  try {
    return await startPi({
      session,
      extensions: [join(DIST, "extension.js")],
      agentFiles: { "plimsoll.json": config },
      respond: (request) => (isSummaryCall(request) ? summarise(request) : "Done."),
      ...options,
    });
  } finally {
    rmSync(folder, { recursive: true });
  }
}

export async function compactions(pi: Pi) {
  return (await pi.entries()).filter((entry) => entry.type === "compaction");
}

export const runOf = ({ details }: { details?: unknown }) =>
  storedRunSchema.parse((details as { plimsoll: unknown }).plimsoll);

/** A turn of work that is long enough for Pi to compact again, if it keeps 1,000 tokens. */
export async function work(pi: Pi, turn: number) {
  writeFileSync(join(pi.cwd, `new${turn}.ts`), moduleText(turn));
  pi.provider.script({ calls: [{ name: "read", arguments: { path: `new${turn}.ts` } }] }, `Read new${turn}.`);
  await pi.prompt(`Read file ${turn}.`);
}

export const KEEP_LITTLE = { compaction: { keepRecentTokens: 1000 } };
