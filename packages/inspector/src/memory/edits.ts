/** What the user changes by hand. It all goes to a journal, which a running Pi reads before each call. */

import { isDeepStrictEqual } from "node:util";
import { admitted, clashOf, keyOf } from "@plimsoll/core/memory/admission";
import type { Change } from "@plimsoll/core/memory/event";
import { type Content, type MemoryRecord, type Scope, type Source, stateOf } from "@plimsoll/core/memory/record";
import { reduce } from "@plimsoll/core/memory/reducer";
import { newRecordId, stamp } from "@plimsoll/core/memory/stamp";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { STAMPER } from "@plimsoll/engine/memory/stamper";
import { openIndividual } from "@plimsoll/engine/persona/individual";
import { findSecrets } from "@plimsoll/engine/privacy/secret-scanner";
import { projectOf } from "@plimsoll/pi/session/memory-entries";
import { oneLine } from "@plimsoll/pi/session/one-line";
import { heldBy, holdingsOf } from "./holdings.ts";
import { journalsOf, type MemoryHome } from "./journals.ts";
import type { Action, Addition, Edit } from "./memory-views.ts";

/** A change that is turned down for a reason that the user can put right. */
export class Refusal extends Error {}

type Via = Extract<Source["via"], "inspector" | "cli">;

export type Destination = "everywhere" | "individual" | { project: string };

export function actionsFor(record: MemoryRecord, now: number): Action[] {
  const state = stateOf(record, now);
  const isLive = state === "active" || state === "pending";
  const restoring: Action[] = ["unpinned", "expired", "archived"].includes(state) ? ["restore"] : [];
  switch (record.content.kind) {
    case "pin":
      return isLive ? ["correct", "unpin"] : restoring;
    case "fact":
      return isLive ? ["correct", "expire"] : state === "superseded" ? [] : ["correct", ...restoring];
    case "agreement":
      if (state !== "proposed" && state !== "open") return [];
      return record.acceptedBy.includes("user") ? ["cancel"] : ["accept", "cancel"];
    default:
      return isLive ? ["expire"] : restoring;
  }
}

/** By the settings of where it applies. */
function checked({ agentDir }: MemoryHome, scope: Scope, typed: Content): Content {
  const project = scope.kind === "project" ? scope.path : undefined;
  const { settings } = new SettingsFiles(agentDir, project).current();
  try {
    return admitted({ ...typed, text: typed.text.replaceAll("\r\n", "\n").trim() }, settings, findSecrets);
  } catch (cause) {
    throw new Refusal((cause as Error).message, { cause });
  }
}

/** Returns the record's id. If the same words are already in force there, it is that record's. */
export function addRecord(home: MemoryHome, { kind, text, type }: Addition, to: Destination, via: Via): string {
  const fact = { text, type: type ?? "fact", key: keyOf(text), protected: true };
  const scope: Scope =
    typeof to === "string" ? { kind: "individual" } : { kind: "project", path: projectOf(to.project) };
  const content = checked(home, scope, kind === "pin" ? { kind, text } : { kind, ...fact });
  const { shared, root, key } = journalsOf(home);
  const journal = to === "individual" ? openIndividual(root, key).memory : shared;
  let target = newRecordId(kind, STAMPER);
  journal.append(({ events }) => {
    const state = reduce(events);
    const peers = [...state.records.values()].filter((record) => isDeepStrictEqual(record.scope, scope));
    const clash = clashOf(content, scope, peers, STAMPER.now());
    if (!clash)
      return stamp([{ op: "add", target, scope, content, sources: [{ speaker: "user", via }] }], state, STAMPER);
    target = clash.record.id;
    if (clash.kind === "duplicate") return [];
    throw new Refusal(
      `${target} is about the same thing: “${oneLine(clash.record.content.text)}” Correct that instead.`,
    );
  });
  return target;
}

/** Returns the record's id. */
export function editRecord(home: MemoryHome, edit: Edit, via: Via): string {
  const { journal, record: before } = heldBy(holdingsOf(home), edit.of);
  journal.append(() => {
    // Read again under the lock, since another process may have changed it.
    const holdings = holdingsOf(home);
    const { record, sessionIds } = heldBy(holdings, edit.of);
    const change = changeFor(home, record, edit, via);
    const changes = sessionIds.length > 0 ? sessionIds.map((session) => ({ ...change, session })) : [change];
    return stamp(changes, { ...holdings.state, records: new Map([[record.id, record]]) }, STAMPER);
  });
  return before.id;
}

const STATUS_AFTER = { unpin: "unpinned", expire: "expired", cancel: "cancelled", restore: "active" } as const;

function changeFor(home: MemoryHome, record: MemoryRecord, edit: Edit, via: Via): Change {
  const { id: target, content, revisions } = record;
  const now = STAMPER.now();
  const allowed = actionsFor(record, now);
  if (!allowed.includes(edit.op)) {
    const instead = [...allowed, "remove"].join(", ");
    throw new Refusal(
      `You cannot ${edit.op} this ${content.kind}, which is ${stateOf(record, now)}. You can: ${instead}.`,
    );
  }
  const hasLapsed = content.validUntil !== undefined && content.validUntil <= now;
  const renewed = hasLapsed ? { ...content, validUntil: undefined } : content;
  if (edit.op === "correct") {
    if (edit.revision !== undefined && edit.revision !== revisions.length) {
      throw new Refusal("It has been corrected elsewhere meanwhile. Read that version, and save again to replace it.");
    }
    const { text } = edit;
    // The detail told of the earlier words, and stays with them in the history.
    const reworded =
      renewed.kind === "fact"
        ? { ...renewed, text, key: keyOf(text) ?? renewed.key, detail: undefined, protected: true }
        : { ...renewed, text };
    const corrected = checked(home, record.scope, reworded);
    return { op: "revise", target, content: corrected, sources: [{ speaker: "user", via }] };
  }
  if (edit.op === "accept") return { op: "accept", target, by: "user" };
  if (edit.op === "restore" && hasLapsed) {
    return { op: "revise", target, content: renewed, sources: revisions.at(-1)?.sources ?? [] };
  }
  return { op: "status", target, status: STATUS_AFTER[edit.op] };
}
