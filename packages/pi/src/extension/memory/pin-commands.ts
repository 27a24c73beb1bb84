import { isKind } from "@plimsoll/core/memory/record";
import { countTokens } from "@plimsoll/core/tokens/calibration";
import { whole } from "@plimsoll/core/usage/figures";
import type { Lines, Subcommand } from "../commands/subcommand.ts";
import type { LiveSession } from "../live-session.ts";
import { describe, levelIn, prepare, reasonIn, sourceIn, splitFlags, store } from "./typed-text.ts";
import { draftAddition, draftRevision, recordNamed, scopeOf } from "./writing.ts";

export const pin: Subcommand = {
  summary: "Keep an instruction in every request",
  usage: "[--scope session|branch|project] [--classification LEVEL] [--supersedes ID] TEXT",
  async run(invocation): Promise<Lines> {
    const { session } = invocation;
    await prepare(session);
    const { flags, text } = splitFlags(invocation.text, ["scope", "classification", "source", "file", "supersedes"]);
    const content = { kind: "pin", text, level: levelIn(flags) } as const;
    const source = sourceIn(invocation, flags);
    if (flags.supersedes && flags.scope)
      throw new Error("A pin keeps its scope. To move it, unpin it and pin it again.");
    const draft = flags.supersedes
      ? draftRevision(session, recordNamed(session, flags.supersedes, ["pin"]), content, source)
      : draftAddition(session, content, scopeOf(session, flags.scope ?? "session"), source);
    return [...store(session, draft, "Pinned"), ...sizeOfPins(session).overCap];
  },
};

export const pins: Subcommand = {
  summary: "List the pins in force",
  async run({ session }): Promise<Lines> {
    await prepare(session);
    const { memory } = session;
    const held = memory.standing().filter((record) => isKind(record, "pin") && memory.holds(record));
    if (held.length === 0) return ["Nothing is pinned. To pin an instruction: /context pin TEXT"];
    const { tokens, overCap } = sizeOfPins(session);
    return [`Pins take about ${whole(tokens)} tokens of each request.`, ...overCap, ...held.map(describe)];
  },
};

export const unpin: Subcommand = {
  summary: "Stop sending a pin",
  usage: "ID [REASON]",
  async run({ session, words: [name, ...reason] }): Promise<Lines> {
    await prepare(session);
    const { id, status } = recordNamed(session, name, ["pin"]);
    if (status !== "active") return [`${id} is ${status} already.`];
    session.memory.commit([{ op: "status", target: id, status: "unpinned", reason: reasonIn(reason) }]);
    return [`Unpinned ${id}. It is not sent again.`];
  },
};

function sizeOfPins(session: LiveSession): { tokens: number; overCap: string[] } {
  const { calibration } = session.managed.planner.calibration(session.adapter.currentModel().key);
  const tokens = session.memorySections.tokens((text) => countTokens(text, calibration));
  const cap = session.settings().context.maxPinnedTokens;
  const note = `At about ${whole(tokens)} tokens, pins are over context.maxPinnedTokens (${whole(cap)}). All are still sent.`;
  return { tokens, overCap: tokens > cap ? [note] : [] };
}
