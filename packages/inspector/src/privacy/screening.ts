import { PRIVACY_LEVELS } from "@plimsoll/core/config/schema";
import type { Message } from "@plimsoll/core/history/message";
import type { ManifestItem } from "@plimsoll/core/planner/manifest";
import type { Policy } from "@plimsoll/core/privacy/destination";
import { type Restriction, withheldText } from "@plimsoll/core/privacy/levels";
import { PLACEHOLDER } from "@plimsoll/core/privacy/secrets";
import { textsOf } from "@plimsoll/core/privacy/strings";
import { counted } from "@plimsoll/core/usage/figures";
import { contextAfter } from "@plimsoll/pi/session/context";
import type { EntryRecord } from "../session/open-session-records.ts";
import { hasFailed } from "../session/request-pieces.ts";
import type { SessionPrivacy } from "./session-privacy.ts";

/** One message, or one section of a fold, after the filter. */
export interface Screened {
  /** The entry that it is or stands for. A pin, a memory or a snippet has none. */
  record: EntryRecord | undefined;
  message: Message;
  withheld: Restriction[];
  /** By placeholder. They were replaced if the policy redacts secrets, and are still there if not. */
  secrets: string[];
}

/** All that a planned call may hold after a path: a fold quotes from before Pi's compactions too. */
export function screenBranch(privacy: SessionPrivacy, path: readonly EntryRecord[], policy: Policy): Screened[] {
  const filtered = privacy.filtered(path, policy);
  const withheld = Map.groupBy(filtered.withheld(), ({ id }) => id);
  const replaced = Map.groupBy(filtered.secrets(), ({ id }) => id);
  return filtered.messages.flatMap((message) => {
    const record = recordOf(privacy, message.id);
    if (!record || hasFailed(record)) return [];
    const found = policy.redactSecrets ? (replaced.get(message.id) ?? []) : privacy.secrets.inMessage(message);
    const secrets = found.map(({ placeholder }) => placeholder);
    return { record, message, withheld: withheld.get(message.id) ?? [], secrets };
  });
}

/** The context that Pi itself builds after a path. */
export function screenContext(privacy: SessionPrivacy, path: readonly EntryRecord[], policy: Policy): Screened[] {
  const held = new Set(contextAfter(path).map(({ entry }) => entry.id));
  // System messages outlast a compaction, as its checkpoint.
  return screenBranch(privacy, path, policy).filter(({ message }) => held.has(message.id) || message.role === "system");
}

/** A request that was planned after a path, from the history that `policy` lets out. */
export function screenRequest(
  privacy: SessionPrivacy,
  path: readonly EntryRecord[],
  policy: Policy,
  sent: readonly ManifestItem[],
): Screened[] {
  const withheld = Map.groupBy(privacy.filtered(path, policy).withheld(), ({ id }) => id);
  return sent.map(({ entryId, message }) => {
    const text = textsOf(message).join("\n");
    // A fold may have cut the gap out of a message, or quoted it in a section of its own.
    const levels = PRIVACY_LEVELS.filter((level) => text.includes(withheldText(level)));
    const own = (withheld.get(entryId ?? "") ?? []).filter(({ level }) => levels.includes(level));
    const quoted = levels.map((level): Restriction => ({ level, cause: "echo" }));
    const secrets = policy.redactSecrets
      ? (text.match(PLACEHOLDER) ?? [])
      : privacy.secrets.inMessage(message).map(({ placeholder }) => placeholder);
    return { record: recordOf(privacy, entryId ?? ""), message, withheld: own.length > 0 ? own : quoted, secrets };
  });
}

function recordOf({ analysis }: SessionPrivacy, messageId: string): EntryRecord | undefined {
  return analysis.session.tree.get(messageId.replace(/:checkpoint$/, ""));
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
