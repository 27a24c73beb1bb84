/** A long session takes a moment to read, so the one that is likely to be opened next is read before the click. */

import type { SessionRow } from "@plimsoll/inspector/api/library-views";
import { type DOMAttributes, useEffect } from "react";
import { queryClient } from "../api/client.ts";
import { apiQuery, useApi } from "../api/use-api.ts";

/** A shorter session opens at once anyway. A longer one would hold up the one that is clicked instead. */
const ENTRIES = { fewest: 2000, most: 50_000 };
/** A pointer on its way elsewhere crosses a row in less. */
const REST_MS = 120;

let resting: ReturnType<typeof setTimeout> | undefined;

function isWorthIt({ entries }: SessionRow): boolean {
  return entries >= ENTRIES.fewest && entries <= ENTRIES.most;
}

function readAhead(key: string): void {
  if (queryClient.isFetching({ queryKey: ["session"] }) === 0) queryClient.prefetchQuery(apiQuery("session", { key }));
}

/** For a link to a session. */
export function readAheadOnHover(session: SessionRow): DOMAttributes<HTMLElement> {
  return {
    onPointerEnter(): void {
      clearTimeout(resting);
      if (isWorthIt(session)) resting = setTimeout(readAhead, REST_MS, session.key);
    },
    onPointerLeave: () => clearTimeout(resting),
  };
}

export function useReadAheadOfNewest(): void {
  const newest = useApi("sessions", {}).data?.[0];
  const indexing = useApi("status", {}).data?.indexing;
  const key = newest && isWorthIt(newest) && indexing?.phase !== "listing" ? newest.key : undefined;
  useEffect(() => {
    if (key) readAhead(key);
  }, [key]);
}
