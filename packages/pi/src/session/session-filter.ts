import { homedir } from "node:os";
import type { Message } from "@plimsoll/core/history/message";
import type { CallRecord } from "@plimsoll/core/planner/records";
import { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import type { SecretScanner } from "@plimsoll/core/privacy/secrets";
import { BranchHistory } from "./branch-history.ts";
import type { Entry } from "./entry.ts";

export interface FilteredSession {
  cwd: string;
  entry(id: string): Entry | undefined;
  /** Without its record, a reply is taken to have seen all that came before it. */
  journal?: { call(replyTime: number, after: string): Pick<CallRecord, "privacy" | "files"> | undefined };
}

/** The privacy filter for a live or a recorded session. Apply it to a `BranchHistory`'s snapshot. */
export function sessionFilter(scanner: SecretScanner, session: FilteredSession): PrivacyFilter {
  const summarised = new Map<string, readonly Message[]>();
  return new PrivacyFilter(scanner, {
    workingDirectory: session.cwd,
    home: homedir(),
    receiptOf: (reply, after) => session.journal?.call(reply.time, after)?.privacy,
    filesShownTo: (reply, after) => session.journal?.call(reply.time, after)?.files,
    summarised(id): readonly Message[] {
      const summary = session.entry(id);
      if (summary?.type !== "branch_summary") return [];
      const messages = summarised.get(id) ?? historyTo(summary.fromId, session, id).messages;
      summarised.set(id, messages);
      return messages;
    },
  });
}

/** A damaged file may link in a circle, or back to the summary itself. */
function historyTo(leafId: string, session: FilteredSession, summaryId: string): BranchHistory {
  const path = new Map<string, Entry>();
  for (let entry = session.entry(leafId); entry && !path.has(entry.id); entry = session.entry(entry.parentId ?? "")) {
    path.set(entry.id, entry);
  }
  path.delete(summaryId);
  const history = new BranchHistory();
  for (const entry of [...path.values()].reverse()) history.add(entry);
  return history;
}
