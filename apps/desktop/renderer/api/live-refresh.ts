import { QueryObserver } from "@tanstack/react-query";
import { callApi, queryClient } from "./client.ts";

const IDLE_POLL_MS = 1000;
const INDEXING_POLL_MS = 400;

/** Polls `status`, and fetches what is on screen again when the revision changes or the host comes back. */
export function followLibrary(): void {
  const status = new QueryObserver(queryClient, {
    queryKey: ["status", {}],
    queryFn: () => callApi("status", {}),
    refetchInterval: ({ state }) => (state.data?.indexing ? INDEXING_POLL_MS : IDLE_POLL_MS),
  });
  let seen: number | "unreachable" | undefined;
  status.subscribe(({ data, isError }) => {
    const previous = seen;
    seen = isError ? "unreachable" : data?.revision;
    if (!isError && previous !== undefined && previous !== seen) refresh();
  });
}

let refreshing = Promise.resolve();
let queued = false;

/** One refresh at a time, and one more after it: an answer under way may predate the change, but is never dropped. */
function refresh(): void {
  if (queued) return;
  queued = true;
  refreshing = refreshing.then(async () => {
    const underWay = queryClient.getQueryCache().findAll({ fetchStatus: "fetching" });
    await Promise.allSettled(underWay.map((query) => query.promise));
    queued = false;
    await queryClient.invalidateQueries({ predicate: ({ queryKey }) => queryKey[0] !== "status" });
  });
}
