import type { IndexedSession } from "@plimsoll/engine/index/records";
import type { SessionIndex } from "@plimsoll/engine/index/session-index";

function originalsFirst(a: IndexedSession, b: IndexedSession): number {
  const isFork = ({ summary }: IndexedSession): number => (summary.parentPath ? 1 : 0);
  return isFork(a) - isFork(b) || a.summary.startedAt - b.summary.startedAt || (a.path < b.path ? -1 : 1);
}

/**
 * For each session's row, the fingerprints of the spend that it copied. Spend belongs to the oldest listed file that
 * records it, so it counts once even when a parent is gone. Only a fork, or a file with another's id, can hold copies.
 */
export function copiedSpend(index: SessionIndex, sessions: readonly IndexedSession[]): Map<number, Set<number>> {
  const byId = Map.groupBy(sessions, ({ summary }) => summary.id);
  const copiers = new Set(sessions.filter(({ summary }) => summary.parentPath || byId.get(summary.id)?.[1]));
  const copied = new Map<number, Set<number>>();
  if (copiers.size === 0) return copied;

  const fingerprintsOf = ({ row }: IndexedSession): number[] => index.spend(row).map((paid) => paid.fingerprint);
  const unclaimed = new Set([...copiers].flatMap(fingerprintsOf));
  for (const session of sessions.toSorted(originalsFirst)) {
    const fingerprints = fingerprintsOf(session);
    if (copiers.has(session)) copied.set(session.row, new Set(fingerprints.filter((print) => !unclaimed.has(print))));
    for (const print of fingerprints) unclaimed.delete(print);
  }
  return copied;
}
