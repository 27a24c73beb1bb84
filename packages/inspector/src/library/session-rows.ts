import { win32 } from "node:path";
import { sum } from "@plimsoll/core/usage/apportion";
import type { IndexedSession } from "@plimsoll/engine/index/records";
import type { SessionIndex } from "@plimsoll/engine/index/session-index";
import { titleOf } from "@plimsoll/pi/session/title";
import type { SessionRow } from "../api/library-views.ts";
import { copiedSpend } from "./copied-spend.ts";
import { type Shelf, sessionKey, sessionsOn } from "./listed-session.ts";

/** Pi names a parent by its path. After a move, its file name, which holds its id, still finds it; so does an id. */
function parentFinder(sessions: readonly IndexedSession[]): (session: IndexedSession) => IndexedSession | undefined {
  const byName = Map.groupBy(sessions, ({ path }) => win32.basename(path));
  const byId = Map.groupBy(sessions, ({ summary }) => summary.id);
  return (session) => {
    const { parentPath } = session.summary;
    if (!parentPath) return undefined;
    const named = byName.get(win32.basename(parentPath)) ?? byId.get(parentPath) ?? [];
    const others = named.filter((other) => other !== session);
    return others.find(({ path }) => path === parentPath) ?? others[0];
  };
}

export function sessionRows(index: SessionIndex, shelf: Shelf): SessionRow[] {
  const sessions = sessionsOn(index, shelf);
  const copied = copiedSpend(index, sessions);
  const parentOf = parentFinder(sessions);
  return sessions.map((session) => {
    const { path, entries, row } = session;
    const { id, cwd, startedAt, updatedAt, calls, cost, models, peakTokens, curve, problems } = session.summary;
    const copies = copied.get(row);
    const copiedSpends = copies ? index.spend(row).filter((paid) => copies.has(paid.fingerprint)) : [];
    const parent = parentOf(session);
    return {
      key: sessionKey(path),
      id,
      path,
      cwd,
      title: titleOf(path, session.summary),
      startedAt,
      updatedAt,
      entries,
      calls,
      copiedCalls: sum(copiedSpends.map((paid) => paid.calls)),
      cost,
      copiedCost: sum(copiedSpends.map((paid) => paid.cost)),
      models,
      peakTokens,
      curve,
      parentKey: parent ? sessionKey(parent.path) : null,
      synthetic: shelf.samples.includes(path),
      problems,
    };
  });
}
