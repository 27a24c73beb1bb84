import type { BeforeAgentStartEvent, ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { awaitsWork, proofOf } from "@plimsoll/core/memory/agreements";
import { isKind } from "@plimsoll/core/memory/record";
import { MEMORY_TOOL, type MemoryRequest } from "@plimsoll/core/memory/tool";
import { asksToRemember, mayRevise } from "@plimsoll/core/memory/user-words";
import { parseRequest } from "@plimsoll/core/retrieval/query";
import { betweenTurns } from "../between-turns.ts";
import type { LiveSession } from "../live-session.ts";
import { answerMemoryRequest } from "./memory-tool.ts";
import { observationsOf } from "./observations.ts";

type SessionOf = (context: ExtensionContext) => LiveSession;

/** Call it before the handler that first plans a session, as a plan may quote what other sessions have stored. */
export function followMemory(pi: ExtensionAPI, sessionOf: SessionOf): void {
  const whileOn =
    <Event>(handle: (session: LiveSession, event: Event) => Promise<void> | void) =>
    async (event: Event, context: ExtensionContext): Promise<void> => {
      const session = sessionOf(context);
      try {
        const { enabled, memory } = session.settings();
        if (enabled && memory.enabled) await handle(session, event);
      } catch (error) {
        session.fault(`Pins and memory: ${(error as Error).message}`);
      }
    };
  pi.on(
    "session_start",
    whileOn(async (session, { reason }: { reason: string }) => {
      if (reason === "fork") session.memory.inherit();
      session.labelled.refresh();
      await session.memory.refresh();
      if (wasDeclared(session)) offerTool(pi, sessionOf, session);
    }),
  );
  pi.on(
    "before_agent_start",
    whileOn(async (session, event: BeforeAgentStartEvent) => {
      const prompt = "prompt" in event ? event.prompt : "";
      session.labelled.refresh();
      await session.memory.refresh();
      if (!session.ownTools.has(MEMORY_TOOL.name) && isToolWanted(session, prompt)) offerTool(pi, sessionOf, session);
    }),
  );
  betweenTurns(pi, whileOn(settleAgreements));
}

/** Taking the tool away from a resumed session would cost its cache, as adding it did. */
function wasDeclared({ adapter }: LiveSession): boolean {
  return adapter
    .history()
    .messages.some(
      (message) => message.role === "system" && message.toolsAdded.some(({ name }) => name === MEMORY_TOOL.name),
    );
}

/** A new tool costs the provider's cache. So unless the user asks for it, it waits until there is none to lose. */
function isToolWanted(session: LiveSession, prompt: string): boolean {
  const { tool, automatic } = session.settings().memory;
  if (tool === "always" || automatic || asksToRemember(prompt) || revisesRecord(session, prompt)) return true;
  const last = session.adapter
    .history()
    .messages.findLast(
      (message) => message.role === "assistant" || (message.role === "note" && message.source === "compaction"),
    );
  if (last?.role === "assistant") return false;
  return (
    session.memory.individual() !== undefined ||
    session.memory.records().some(({ content, status }) => content.kind !== "pin" && status === "active")
  );
}

/** "Actually the port is 9042" asks for nothing, but without the tool the old port would be sent for ever. */
function revisesRecord({ memory }: LiveSession, prompt: string): boolean {
  return (
    mayRevise(prompt) && memory.index().search(parseRequest(prompt), 1, (record) => memory.holds(record)).length > 0
  );
}

function offerTool(pi: ExtensionAPI, sessionOf: SessionOf, session: LiveSession): void {
  if (session.settings().memory.tool === "never" || pi.getAllTools().some(({ name }) => name === MEMORY_TOOL.name))
    return;
  session.ownTools.add(MEMORY_TOOL.name);
  pi.registerTool({
    ...MEMORY_TOOL,
    label: "Memory",
    parameters: MEMORY_TOOL.parameters as never,
    // Two calls at once would each be checked without the other's record.
    executionMode: "sequential",
    execute: async (_id, request, _signal, _onUpdate, context) => ({
      content: [{ type: "text", text: await answerMemoryRequest(sessionOf(context), request as MemoryRequest) }],
      details: undefined,
    }),
  });
}

function settleAgreements(session: LiveSession): void {
  const { memory } = session;
  const waiting = memory
    .standing()
    .filter((record) => isKind(record, "agreement"))
    .filter((record) => awaitsWork(record, memory.sessionId));
  const seen = waiting.length > 0 ? observationsOf(session.adapter) : [];
  for (const agreement of waiting) {
    const reason = proofOf(agreement, seen);
    if (!reason) continue;
    memory.commit([{ op: "status", target: agreement.id, status: "fulfilled", reason }]);
    session.tell(`Agreement ${agreement.id} is fulfilled. ${reason}`, "info");
  }
}
