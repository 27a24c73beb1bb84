import { promptTokens } from "@plimsoll/core/history/message";
import { fingerprintOf } from "@plimsoll/engine/index/spend";
import type { OpenSession } from "../session/open-session.ts";

/**
 * Two sessions that share a mark are not apart. A copy may have new ids, times and a new folder, so a call is known by
 * what it said and its usage; only one without usage needs its time too.
 */
export function marksOf({ path, read: { header }, calls }: OpenSession): number[] {
  const names = [header?.id, path, header?.parentSession].flatMap((name) => (name ? fingerprintOf(name, 0, 0) : []));
  const replies = calls.flatMap(({ label, spend, startedAt, outcome }) => {
    if (outcome !== "complete") return [];
    const [prompt, output] = spend ? [promptTokens(spend.usage), spend.usage.output] : [0, 0];
    return fingerprintOf(`${output} ${label}`, prompt > 0 ? 0 : startedAt, prompt);
  });
  return [...new Set([...names, ...replies])];
}
