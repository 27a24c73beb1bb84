/** What the commands and the model's tool share in changing records. */

import { admitted, clashOf } from "@plimsoll/core/memory/admission";
import type { Change } from "@plimsoll/core/memory/event";
import {
  type Content,
  type Kind,
  type MemoryRecord,
  type Scope,
  type Source,
  stateOf,
} from "@plimsoll/core/memory/record";
import { newRecordId } from "@plimsoll/core/memory/stamp";
import { highest } from "@plimsoll/core/privacy/levels";
import { STAMPER } from "@plimsoll/engine/memory/stamper";
import { findSecrets } from "@plimsoll/engine/privacy/secret-scanner";
import type { LiveSession } from "../live-session.ts";

export function scopeOf(session: LiveSession, name: string): Scope {
  const { memory } = session;
  if (name === "session") return { kind: name };
  if (name === "branch") {
    const entryId = session.adapter.context.sessionManager.getLeafId();
    // Until Pi saves the session it has one branch, whose entries are lost if the user quits.
    return entryId && !memory.isUnsaved ? { kind: name, entryId } : { kind: "session" };
  }
  if (name === "project") {
    if (!memory.isTrusted) throw new Error("Project scope needs a project that Pi trusts.");
    return { kind: name, path: memory.project };
  }
  if (name !== "individual") throw new Error("A scope is session, branch, project or individual.");
  if (!memory.individual()) throw new Error("Individual scope needs the persona to be on.");
  return { kind: name };
}

/** The widest that there is: a fact should outlast the session that it was said in. */
export function usualFactScope(session: LiveSession): Scope {
  const { memory } = session;
  return scopeOf(session, memory.individual() ? "individual" : memory.isTrusted ? "project" : "session");
}

export function isOfOneSession(session: LiveSession, { scope }: MemoryRecord): boolean {
  return scope.kind === "project" ? !session.settings().memory.crossSession : scope.kind !== "individual";
}

/** Where a record that was just stored will not be used, although the user may expect it to be. */
export function limitsOf(session: LiveSession, record: MemoryRecord): string[] {
  const limits: string[] = [];
  if (record.content.kind === "fact" && session.settings().context.mode !== "managed")
    limits.push("Facts are not sent while Plimsoll only observes.");
  if (record.scope.kind === "project" && isOfOneSession(session, record))
    limits.push("For the project's other sessions to use it: /context config set memory.crossSession true");
  if ((record.scope.kind === "session" || record.scope.kind === "branch") && session.memory.isUnsaved)
    limits.push(
      `If you quit before your first message, come back to it with: pi --session-id ${session.memory.sessionId}`,
    );
  return limits;
}

/** By its id, or the start of it. With `@revision`, it must not have been revised since. */
export function recordNamed(session: LiveSession, name: string | undefined, kinds: readonly Kind[]): MemoryRecord {
  const [, id = "", revision] = /^(.*?)(?:@(\d+))?$/s.exec(name ?? "") ?? [];
  const near = session.memory
    .records()
    .filter((record) => kinds.includes(record.content.kind) && record.id.startsWith(id));
  const record = near.find((each) => each.id === id) ?? (near.length === 1 ? near[0] : undefined);
  if (id === "") throw new Error("Name the record by its id.");
  if (!record && near.length > 1)
    throw new Error(
      `${id} could be any of ${near
        .slice(0, 5)
        .map((each) => each.id)
        .join(", ")}.`,
    );
  if (!record) throw new Error(`There is no ${kinds.join(" or ")} ${id} here.`);
  if (revision !== undefined && Number(revision) !== record.revisions.length) {
    throw new Error(`${record.id} is now at revision ${record.revisions.length}. Look at it again first.`);
  }
  return record;
}

/** A change that has passed every check, or the record that already says so. */
export type Draft = { change: Change } | { duplicate: MemoryRecord };

export function draftAddition(session: LiveSession, content: Content, scope: Scope, source: Source): Draft {
  const checked = admitted(content, session.settings(), findSecrets);
  const duplicate = checkClash(checked, scope, session.memory.records());
  // The same words at a higher level are no duplicate: the record must take that level.
  if (duplicate && highest([duplicate.content.level, checked.level]) === (duplicate.content.level ?? "normal"))
    return { duplicate };
  if (duplicate) return draftRevision(session, duplicate, checked, source);
  return {
    change: { op: "add", target: newRecordId(content.kind, STAMPER), scope, content: checked, sources: [source] },
  };
}

/** What is not given stays as it was, but for an end that has passed, and details of the old wording. */
export function draftRevision(
  session: LiveSession,
  record: MemoryRecord,
  given: Partial<Content>,
  source: Source,
): Draft {
  const stated = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const validUntil = stateOf(record, Date.now()) === "expired" ? undefined : record.content.validUntil;
  const revised = { ...record.content, detail: undefined, validUntil, ...stated } as Content;
  const content = admitted(revised, session.settings(), findSecrets);
  const duplicate = checkClash(
    content,
    record.scope,
    session.memory.records().filter(({ id }) => id !== record.id),
  );
  if (duplicate) throw new Error(`${duplicate.id} says that already.`);
  return { change: { op: "revise", target: record.id, content, sources: [source] } };
}

function checkClash(content: Content, scope: Scope, records: MemoryRecord[]): MemoryRecord | undefined {
  const clash = clashOf(content, scope, records, Date.now());
  if (!clash || clash.kind === "duplicate") return clash?.record;
  const how = clash.kind === "sameKey" ? "is about the same thing" : "says the opposite";
  throw new Error(`${clash.record.id} ${how}. Supersede it, or word this one so that the two differ.`);
}
