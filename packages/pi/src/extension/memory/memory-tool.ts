/** `context_persistence`. Its results hold ids and outcomes, never the words of a record. */

import { keyOf } from "@plimsoll/core/memory/admission";
import { bindTodo } from "@plimsoll/core/memory/agreements";
import { FactIndex } from "@plimsoll/core/memory/fact-index";
import {
  type Binding,
  type Content,
  isInForce,
  isKind,
  type MemoryRecord,
  type Source,
  stateOf,
} from "@plimsoll/core/memory/record";
import { referenceOf } from "@plimsoll/core/memory/sections";
import { type Item, type MemoryRequest, parseTime, usualEnd } from "@plimsoll/core/memory/tool";
import { findSaid, rivalsOf, type Said } from "@plimsoll/core/memory/user-words";
import { highest } from "@plimsoll/core/privacy/levels";
import { checkedQuery } from "@plimsoll/core/recall/tools";
import { parseQuery } from "@plimsoll/core/retrieval/query";
import { findSecrets } from "@plimsoll/engine/privacy/secret-scanner";
import { printable } from "@plimsoll/engine/text/printable";
import type { LiveSession } from "../live-session.ts";
import { observationsOf } from "./observations.ts";
import {
  type Draft,
  draftAddition,
  draftRevision,
  isOfOneSession,
  limitsOf,
  recordNamed,
  scopeOf,
  usualFactScope,
} from "./writing.ts";

const MOST_ITEMS = 4;
const KINDS = ["fact", "pin", "agreement"] as const;

export async function answerMemoryRequest(session: LiveSession, request: MemoryRequest): Promise<string> {
  const { enabled, memory } = session.settings();
  if (!enabled || !memory.enabled || memory.tool === "never") throw new Error("The user has turned this tool off.");
  if (request.action === "find") return find(session, request);
  if (request.action === "retire") return retire(session, request.id);
  if (request.action === "accept") return accept(session, request.id);
  const { items = [] } = request;
  if (items.length === 0 || items.length > MOST_ITEMS) throw new Error(`Give 1 to ${MOST_ITEMS} items.`);
  const outcomes: string[] = [];
  for (const item of items) {
    const named = { ...item, id: item.id || (items.length === 1 ? request.id : undefined) };
    const outcome = await save(session, named).catch((error: Error) => `Not saved. ${error.message}`);
    outcomes.push(`${outcomes.length + 1}. ${outcome}`);
  }
  return outcomes.join("\n");
}

function find(session: LiveSession, { query = "", depth = "gist", at, archived }: MemoryRequest): string {
  if (!session.isPlanning()) throw new Error("Memories are not sent while Plimsoll only observes.");
  const { memory } = session;
  const time = at ? parseTime(at) : Date.now();
  const state = at ? memory.stateAt(time) : memory.state();
  const accepts = (record: MemoryRecord): boolean =>
    KINDS.some((kind) => isKind(record, kind)) &&
    memory.applies(record) &&
    (isKind(record, "agreement") || isInForce(record, time) || (archived === true && record.status === "archived"));
  const limit = session.settings().memory.maxResults;
  const index = at ? new FactIndex().follow(state) : memory.index();
  const found = query.trim()
    ? index.search(parseQuery(checkedQuery(query)), limit, accepts).map(({ item }) => item)
    : [...state.records.values()].filter(accepts).slice(-limit);
  session.memorySections.showNext(found, (record) => ({ depth, past: at ? { record, at: time } : undefined }));
  // One answer either way, or a model could guess its way to the words of a record that it may not see.
  return "Any matches that may be shown follow. With no query, the newest records are listed.";
}

async function save(session: LiveSession, item: Item): Promise<string> {
  const { memory, adapter } = session;
  const said = findSaid(adapter.history().messages, item.quote, findSecrets);
  const target = item.id ? correctionTarget(session, item.id, said) : undefined;
  const draft = draftOf(session, item, said, target);
  if ("duplicate" in draft) return `Already stored as ${referenceOf(draft.duplicate)}.`;
  const isProtected = target && (!isKind(target, "fact") || target.content.protected);
  if (!session.settings().memory.automatic || isProtected || item.type === "pin") {
    const binding = item.command ?? item.todo;
    const question = [
      target && `Replace: ${target.content.text}\nWith:`,
      said.text,
      binding && `Fulfilled by: ${binding}`,
    ];
    await confirm(session, item.type === "pin" ? "Pin this?" : "Remember this?", question.filter(Boolean).join("\n"));
  }
  // Another process may have corrected it while the user was being asked.
  if (target) recordNamed(session, referenceOf(target), KINDS);
  memory.commit([draft.change]);
  const record = recordNamed(session, draft.change.target, KINDS);
  const stored = `Stored ${record.id} for this ${record.scope.kind}: ${printable(said.text)}`;
  session.tell([stored, ...limitsOf(session, record)].join("\n"), "info");
  const proposed = isKind(record, "agreement")
    ? ["It is proposed, and opens once you and the user both accept it."]
    : [];
  const reach = isOfOneSession(session, record) ? ["Other sessions will not have it."] : [];
  return [`Saved as ${referenceOf(record)}.`, ...proposed, ...reach].join(" ");
}

function correctionTarget(session: LiveSession, name: string, said: Said): MemoryRecord {
  const { memory } = session;
  if (!name.includes("@")) throw new Error("A correction names its record as ID@revision.");
  const target = recordNamed(session, name, KINDS);
  const peers = memory
    .records()
    .filter((record) => record.content.kind === target.content.kind && memory.holds(record));
  const rivals = rivalsOf(target, said.context, peers);
  if (rivals.length === 0) return target;
  const candidates = [target, ...rivals].slice(0, session.settings().memory.maxResults);
  session.memorySections.showNext(candidates, () => ({ depth: "gist" }));
  throw new Error(`The user could mean any of ${candidates.map(referenceOf).join(", ")}. Ask which.`);
}

function draftOf(
  session: LiveSession,
  item: Item,
  { text, messageId, level: marked }: Said,
  target?: MemoryRecord,
): Draft {
  const { type = "fact" } = item;
  const quote = item.quote.trim() === text ? undefined : item.quote.trim();
  const source: Source = {
    speaker: "user",
    via: "tool",
    sessionId: session.memory.sessionId,
    entryId: messageId,
    quote,
  };
  const level = highest([marked, target?.content.level, session.privacy.view().restrictionOf(messageId)?.level]);
  const validUntil = item.until ? parseTime(item.until) : type === "temporary" ? usualEnd(Date.now()) : undefined;
  if (validUntil !== undefined && validUntil <= Date.now()) throw new Error(`${item.until} has passed.`);
  if (target && validUntil !== undefined && target.content.validUntil === undefined && isKind(target, "fact")) {
    throw new Error("Something temporary never replaces a lasting record. Save it without an id.");
  }
  const common = { text, level, validUntil };
  if (target)
    return draftRevision(session, target, { ...common, ...(isKind(target, "fact") && { key: keyOf(text) }) }, source);
  if (type === "pin") return draftAddition(session, { kind: type, ...common }, scopeOf(session, "session"), source);
  const content: Content =
    type === "agreement"
      ? { kind: type, ...common, binding: bindingOf(session, item) }
      : { kind: "fact", ...common, type: validUntil === undefined ? type : "temporary", key: keyOf(text) };
  return draftAddition(session, content, usualFactScope(session), source);
}

function bindingOf(session: LiveSession, { todo, command }: Item): Binding | undefined {
  const { sessionId } = session.memory;
  if (findSecrets(`${todo} ${command}`).length > 0) throw new Error("Its binding holds a secret.");
  if (todo) return bindTodo(todo, sessionId, observationsOf(session.adapter));
  return command?.trim() ? { kind: "command", sessionId, command: command.trim() } : undefined;
}

/** No words of the user's vouch for this change, so it is asked about even with automatic memory. */
async function retire(session: LiveSession, name: string | undefined): Promise<string> {
  const record = recordNamed(session, name, KINDS);
  if (record.status !== "active") return `${record.id} is ${record.status} already.`;
  const status = isKind(record, "pin") ? "unpinned" : isKind(record, "agreement") ? "cancelled" : "invalid";
  await confirm(session, "Stop using this?", record.content.text);
  session.memory.commit([{ op: "status", target: record.id, status }]);
  return `${record.id} is now ${status}. Its history is kept; only the user can erase it, with plimsoll memory.`;
}

async function accept(session: LiveSession, name: string | undefined): Promise<string> {
  const { memory, adapter } = session;
  const record = recordNamed(session, name, ["agreement"]);
  const state = stateOf(record, Date.now());
  if (state !== "proposed") return `${record.id} is ${state}.`;
  memory.commit([{ op: "accept", target: record.id, by: "agent" }]);
  if (!record.acceptedBy.includes("user")) {
    const isAgreed =
      adapter.context.hasUI && (await ask(session, "The model agrees to this. Do you?", record.content.text));
    if (!isAgreed)
      return `You accepted ${record.id}. It stays proposed until the user runs /context memory accept ${record.id}.`;
    memory.commit([{ op: "accept", target: record.id, by: "user" }]);
  }
  return `${record.id} is now open.`;
}

async function confirm(session: LiveSession, title: string, question: string): Promise<void> {
  if (!session.adapter.context.hasUI)
    throw new Error("It needs the user's confirmation, and nobody can be asked in this mode.");
  if (!(await ask(session, title, question))) throw new Error("The user declined.");
}

function ask({ adapter: { context } }: LiveSession, title: string, question: string): Promise<boolean> {
  return context.ui.confirm(title, question.split("\n").map(printable).join("\n"), { signal: context.signal });
}
