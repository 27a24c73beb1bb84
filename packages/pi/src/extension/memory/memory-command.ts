import { keyOf, normalKey } from "@plimsoll/core/memory/admission";
import { FACT_TYPES, type RecordOf, type Status, stateOf } from "@plimsoll/core/memory/record";
import { dayOf } from "@plimsoll/core/memory/sections";
import { parseTime, usualEnd } from "@plimsoll/core/memory/tool";
import type { Invocation, Lines, Subcommand } from "../commands/subcommand.ts";
import { describe, type Flags, levelIn, oneOf, prepare, reasonIn, sourceIn, splitFlags, store } from "./typed-text.ts";
import { draftAddition, draftRevision, recordNamed, scopeOf, usualFactScope } from "./writing.ts";

const FACT_FLAGS = ["key", "type", "until", "classification", "source"];
const MOST_LISTED = 100;

const ACTIONS = new Map<string, (invocation: Invocation) => Lines>(
  Object.entries({
    list,
    add,
    supersede,
    history,
    invalidate: (invocation: Invocation) => retire(invocation, "fact", "invalid"),
    expire: (invocation: Invocation) => retire(invocation, "fact", "expired"),
    accept,
    cancel: (invocation: Invocation) => retire(invocation, "agreement", "cancelled"),
    sources,
    exclude: (invocation: Invocation) => setExcluded(invocation, true),
    include: (invocation: Invocation) => setExcluded(invocation, false),
  }),
);

export const memory: Subcommand = {
  summary: "Store, correct and list facts and agreements",
  usage: `[${[...ACTIONS.keys()].join("|")}] …`,
  choices: [...ACTIONS.keys()],
  async run(invocation): Promise<Lines> {
    const action = ACTIONS.get(invocation.words[0] ?? "list");
    if (!action) throw new Error(`Use /context memory with one of: ${[...ACTIONS.keys()].join(", ")}.`);
    await prepare(invocation.session);
    return action(afterFirstWord(invocation));
  },
};

function afterFirstWord(invocation: Invocation): Invocation {
  return { ...invocation, text: invocation.text.replace(/^\s*\S+\s?/, ""), words: invocation.words.slice(1) };
}

function list({ session, words }: Invocation): Lines {
  if (words.some((word) => word !== "all")) throw new Error("Use /context memory list, or /context memory list all.");
  const isCurrent = (state: string): boolean => ["active", "open", "proposed"].includes(state);
  const listed = session.memory
    .records()
    .filter(({ content }) => content.kind === "fact" || content.kind === "agreement")
    .filter((record) => words.length > 0 || isCurrent(stateOf(record, Date.now())));
  if (listed.length === 0) return ["Nothing is remembered here. To store a fact: /context memory add TEXT"];
  const cut = listed.length > MOST_LISTED ? [`The newest ${MOST_LISTED} of ${listed.length}:`] : [];
  return [...cut, ...listed.slice(-MOST_LISTED).map(describe)];
}

function typedFact(
  invocation: Invocation,
  known: string[],
): { fact: Omit<RecordOf<"fact">["content"], "type">; rest: Flags } {
  const { flags, text } = splitFlags(invocation.text, known);
  const key = flags.key ? normalKey(flags.key) : keyOf(text);
  const validUntil = flags.until ? parseTime(flags.until) : undefined;
  if (validUntil !== undefined && validUntil <= Date.now()) throw new Error(`${flags.until} has passed.`);
  return { fact: { kind: "fact", text, key, level: levelIn(flags), validUntil, protected: true }, rest: flags };
}

function add(invocation: Invocation): Lines {
  const { session } = invocation;
  const { fact, rest } = typedFact(invocation, ["scope", ...FACT_FLAGS]);
  const type = oneOf(FACT_TYPES, rest, "type") ?? "fact";
  const validUntil = fact.validUntil ?? (type === "temporary" ? usualEnd(Date.now()) : undefined);
  const scope = rest.scope ? scopeOf(session, rest.scope) : usualFactScope(session);
  return store(
    session,
    draftAddition(session, { ...fact, type, validUntil }, scope, sourceIn(invocation, rest)),
    "Remembered",
  );
}

function supersede(invocation: Invocation): Lines {
  const { session, words } = invocation;
  const record = recordNamed(session, words[0], ["fact"]);
  const { fact, rest } = typedFact(afterFirstWord(invocation), FACT_FLAGS);
  const given = { ...fact, type: oneOf(FACT_TYPES, rest, "type") };
  return store(session, draftRevision(session, record, given, sourceIn(invocation, rest)), "Remembered");
}

function history({ session, words }: Invocation): Lines {
  const record = recordNamed(session, words[0], ["fact", "agreement", "pin"]);
  const revisions = record.revisions.map(({ at, content, sources: [source] }, index) => {
    const origin = [
      source?.speaker,
      source?.via,
      source?.sessionId && `session ${source.sessionId}`,
      source?.entryId && `entry ${source.entryId}`,
    ];
    return `${index + 1}. ${dayOf(at)}, ${origin.filter(Boolean).join(", ")}: ${content.text}`;
  });
  return [describe(record), ...revisions];
}

function retire({ session, words: [name, ...reason] }: Invocation, kind: "fact" | "agreement", status: Status): Lines {
  const record = recordNamed(session, name, [kind]);
  if (record.status !== "active") return [`${record.id} is ${record.status} already.`];
  session.memory.commit([{ op: "status", target: record.id, status, reason: reasonIn(reason) }]);
  return [`${record.id} is now ${status}, and is not sent again.`];
}

function accept({ session, words }: Invocation): Lines {
  const record = recordNamed(session, words[0], ["agreement"]);
  const state = stateOf(record, Date.now());
  if (state !== "proposed") return [`${record.id} is ${state}.`];
  session.memory.commit([{ op: "accept", target: record.id, by: "user" }]);
  return [
    record.acceptedBy.includes("agent")
      ? `${record.id} is now open.`
      : `You accepted ${record.id}. It opens once the model accepts it too.`,
  ];
}

function sources({ session }: Invocation): Lines {
  if (!session.settings().memory.crossSession) {
    return ["Other sessions are not read. To read them: /context config set memory.crossSession true"];
  }
  const { siblings } = session.memory;
  const { excludedSources } = session.memory.state();
  const lines = siblings.flatMap(({ path, sessionId, events, problem }) => {
    const state = excludedSources.has(sessionId) ? "excluded" : problem && `left out, as ${problem}`;
    const count = events.filter(({ op }) => op === "add").length;
    return state || events.length > 0 ? `${sessionId}  ${state ?? `records: ${count}`}\n  ${path}` : [];
  });
  return [`Other sessions of this project: ${siblings.length}.`, ...lines];
}

function setExcluded({ session, words: [name] }: Invocation, excluded: boolean): Lines {
  const { memory: stored } = session;
  const lenders = stored.shared.read().events.flatMap((event) => (event.op === "add" ? event.sources : []));
  const known = new Set([
    ...[...stored.siblings, ...lenders].map(({ sessionId }) => sessionId),
    ...stored.state().excludedSources,
  ]);
  const [target, rival] = [...known].filter((id) => name && id?.startsWith(name));
  if (!target || rival) throw new Error("Name one session, by an id from /context memory sources.");
  stored.shared.commit([{ op: "source", target, excluded }]);
  return [excluded ? `Session ${target} no longer lends its records.` : `Session ${target} lends its records again.`];
}
