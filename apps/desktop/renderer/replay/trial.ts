import type { Trial } from "@plimsoll/inspector/api/replay-views";
import type { SessionRoute } from "../routing/route.ts";

/** What an address asks to have replayed; undefined if it shows the recording. */
export function trialOf({ view, leaf, model, set, cache }: SessionRoute): Trial | undefined {
  if (view !== "plimsoll") return undefined;
  return { leafId: leaf, model, set: assignmentsOf(set), cacheNeverExpires: cache === "never" };
}

/** `KEY=VALUE` texts with spaces between. A value may hold spaces too. */
export function assignmentsOf(text = ""): string[] {
  return text
    .trim()
    .split(/\s+(?=[^\s=]+=)/)
    .filter(Boolean);
}

export function valueIn(assignments: readonly string[], key: string): string {
  return assignments.findLast((text) => text.startsWith(`${key}=`))?.slice(key.length + 1) ?? "";
}

/** An empty value takes the key out. */
export function withValue(assignments: readonly string[], key: string, value: string): string[] {
  return [...assignments.filter((text) => !text.startsWith(`${key}=`)), ...(value ? [`${key}=${value}`] : [])];
}
