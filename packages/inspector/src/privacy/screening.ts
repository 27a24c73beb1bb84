import type { Message } from "@plimsoll/core/history/message";
import type { Policy } from "@plimsoll/core/privacy/destination";
import type { Withheld } from "@plimsoll/core/privacy/filtered-history";
import type { Secret } from "@plimsoll/core/privacy/secrets";
import { counted } from "@plimsoll/core/usage/figures";
import { contextAfter } from "@plimsoll/pi/session/context";
import type { EntryRecord } from "../session/open-session-records.ts";
import type { SessionPrivacy } from "./session-privacy.ts";

/** One message after the filter. */
export interface Screened {
  record: EntryRecord;
  message: Message;
  withheld: Withheld[];
  /** They were replaced if the policy redacts secrets, and are still there if not. */
  secrets: Secret[];
}

/** The context that follows a path, as a policy lets it out. A fold quotes from the same filtered history. */
export function screen(privacy: SessionPrivacy, path: readonly EntryRecord[], policy: Policy): Screened[] {
  const filtered = privacy.filtered(path, policy);
  const withheld = Map.groupBy(filtered.withheld(), ({ id }) => id);
  const replaced = Map.groupBy(filtered.secrets(), ({ id }) => id);
  const held = new Set(contextAfter(path).map(({ entry }) => entry.id));
  return filtered.messages.flatMap((message) => {
    const record = privacy.analysis.session.tree.get(message.id.replace(/:checkpoint$/, ""));
    // System messages outlast a compaction, as its checkpoint.
    if (!record || !(held.has(message.id) || message.role === "system")) return [];
    const secrets = policy.redactSecrets ? (replaced.get(message.id) ?? []) : privacy.secrets.inMessage(message);
    return { record, message, withheld: withheld.get(message.id) ?? [], secrets };
  });
}

interface Tally {
  secrets: number;
  /** The messages that lost some or all of their text. */
  withheld: number;
}

export function tallyOf(privacy: SessionPrivacy, screened: readonly Screened[]): Tally {
  return {
    secrets: privacy.secrets.count(screened.flatMap(({ secrets }) => secrets)),
    withheld: screened.filter(({ withheld }) => withheld.length > 0).length,
  };
}

/** Completes a sentence such as "The provider receives …". */
export function describeTally({ secrets, withheld }: Tally, { redactSecrets }: Policy): string {
  const subject = counted(secrets, "secret");
  const text = withheld > 0 ? `all but the restricted text in ${counted(withheld, "message")}` : "everything";
  if (secrets === 0) return text;
  return redactSecrets ? `${text}, with ${subject} replaced` : `${text}, ${subject} included`;
}
