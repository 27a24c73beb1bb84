import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import { checkNoSecret } from "@plimsoll/core/memory/admission";
import { type MemoryRecord, type Source, stateOf } from "@plimsoll/core/memory/record";
import { dayOf } from "@plimsoll/core/memory/sections";
import type { Level } from "@plimsoll/core/privacy/levels";
import { findSecrets } from "@plimsoll/engine/privacy/secret-scanner";
import type { Invocation, Lines } from "../commands/subcommand.ts";
import type { LiveSession } from "../live-session.ts";
import { type Draft, limitsOf, recordNamed } from "./writing.ts";

export type Flags = Partial<Record<string, string>>;

const FLAG = /^\s*--([a-z]+)(?:=|\s+)(?:"([^"]*)"|(\S+))(?:\s|$)/;

/** Known flags may come first, and `--` ends them. All the rest is text, exactly as typed: quotes and backslashes too. */
export function splitFlags(typed: string, known: readonly string[]): { flags: Flags; text: string } {
  const flags: Flags = {};
  let text = typed;
  for (let match = FLAG.exec(text); match?.[1] && known.includes(match[1]); match = FLAG.exec(text)) {
    flags[match[1]] = match[2] ?? match[3];
    text = text.slice(match[0].length);
  }
  if (/^\s*--\s/.test(text)) return { flags, text: text.replace(/^\s*--\s/, "") };
  // A mistyped or misplaced --classification must not store private text as if it were not.
  const stray = /^\s*(--[a-z]+)/.exec(text)?.[1] ?? /\s(--classification|--scope)\b/.exec(text)?.[1];
  if (!stray) return { flags, text };
  const names = known.map((name) => `--${name}`).join(", ");
  throw new Error(
    `${stray} cannot go there. ${names} come before the text, each with a value. Put -- before text that has such words.`,
  );
}

export function oneOf<Value extends string>(values: readonly Value[], flags: Flags, name: string): Value | undefined {
  const value = values.find((each) => each === flags[name]);
  if (!value && flags[name] !== undefined) throw new Error(`--${name} is one of ${values.join(", ")}.`);
  return value;
}

export function levelIn(flags: Flags): Level | undefined {
  return oneOf(PRIVACY_LEVELS, flags, "classification");
}

export function sourceIn({ session, context }: Invocation, { source: entryId, file }: Flags): Source {
  if (entryId && !context.sessionManager.getEntry(entryId)) throw new Error(`This session has no entry ${entryId}.`);
  return { speaker: "user", via: "command", sessionId: session.memory.sessionId, entryId, file };
}

export async function prepare(session: LiveSession): Promise<void> {
  if (!session.settings().memory.enabled)
    throw new Error("Pins and memory are off. To turn them on: /context config set memory.enabled true");
  await session.memory.refresh();
}

export function store(session: LiveSession, draft: Draft, verb: string): Lines {
  if ("duplicate" in draft) return [`${draft.duplicate.id} says that already.`];
  const { change } = draft;
  session.memory.commit([change]);
  const record = recordNamed(session, change.target, ["pin", "fact"]);
  const done =
    change.op === "add"
      ? `${verb} ${record.id} for this ${record.scope.kind}.`
      : `Revised ${record.id}. Its earlier wording is no longer sent.`;
  return [done, ...limitsOf(session, record)];
}

/** It is stored beside the record, so it may hold no secret either. */
export function reasonIn(words: readonly string[]): string | undefined {
  const reason = words.join(" ");
  checkNoSecret(reason, findSecrets);
  return reason || undefined;
}

export function describe(record: MemoryRecord): string {
  const { id, content, scope, revisions, reason } = record;
  const state = stateOf(record, Date.now());
  const notes = [
    content.kind === "fact" ? content.type : content.kind,
    scope.kind,
    state !== "active" && state,
    content.level,
    revisions.length > 1 && `revision ${revisions.length}`,
    content.validUntil !== undefined && `until ${dayOf(content.validUntil)}`,
  ];
  return `${id}  ${notes.filter(Boolean).join(", ")}\n${[content.text, ...(reason ? [`(${reason})`] : [])].join("\n").replace(/^/gm, "  ")}`;
}
