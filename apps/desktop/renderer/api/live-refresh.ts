import type { QueryName } from "@plimsoll/inspector/api/queries";
import { type Query, QueryObserver } from "@tanstack/react-query";
import { callApi, queryClient } from "./client.ts";

const IDLE_POLL_MS = 1000;
const INDEXING_POLL_MS = 400;

/**
 * Polls `status`, and fetches what is on screen again when the revision changes or the host comes back.
 * Ask for nothing until it resolves: an answer older than the first revision seen would never be refreshed.
 */
export async function followLibrary(): Promise<void> {
  const status = new QueryObserver(queryClient, {
    queryKey: ["status", {}],
    queryFn: () => callApi("status", {}),
    refetchInterval: ({ state }) => (state.data?.indexing ? INDEXING_POLL_MS : IDLE_POLL_MS),
  });
  let seen: number | "unreachable" | undefined;
  status.subscribe(({ data, isError }) => {
    const previous = seen;
    seen = isError ? "unreachable" : data?.revision;
    if (!isError && previous !== undefined && previous !== seen) for (const refresh of refreshers) refresh();
  });
  await status.refetch({ cancelRefetch: false });
}

const isJob = (query: Query): boolean => query.meta?.isJob === true;

/** A job can run for minutes, so the other queries do not wait for one. */
const refreshers = [
  refresher(isJob, async () => new Set()),
  refresher((query) => !isJob(query) && query.queryKey[0] !== "status", unchangedSessions),
];

/** One refresh at a time, and one more after it: an answer under way may predate the change, but is never dropped. */
function refresher(
  isOwn: (query: Query) => boolean,
  findUnchanged: () => Promise<Set<string | undefined>>,
): () => void {
  let refreshing = Promise.resolve();
  let queued = false;
  return () => {
    if (queued) return;
    queued = true;
    refreshing = refreshing.then(async () => {
      const underWay = queryClient.getQueryCache().findAll({ fetchStatus: "fetching", predicate: isOwn });
      await Promise.allSettled(underWay.map((query) => query.promise));
      queued = false;
      const unchanged = await findUnchanged();
      await queryClient.invalidateQueries({ predicate: (query) => isOwn(query) && !unchanged.has(sessionOf(query)) });
    });
  };
}

/** These answers are large, and hold until their own session's file changes. */
const PER_FILE: readonly unknown[] = [
  "session",
  "context",
  "item",
  "cost",
  "transcript",
  "transcriptBodies",
] satisfies QueryName[];

/** The key of the session whose file a good answer came from. */
function sessionOf({ queryKey: [name, input], state }: Query): string | undefined {
  if (!PER_FILE.includes(name) || state.status !== "success") return undefined;
  // A replayed call depends on the settings too.
  const { key, trial } = input as { key: string; trial?: unknown };
  return trial ? undefined : key;
}

/** Each taken just before its session's answers were last marked stale. */
let stamps = new Map<string, string | null>();

async function unchangedSessions(): Promise<Set<string | undefined>> {
  const keys = new Set(
    queryClient
      .getQueryCache()
      .getAll()
      .flatMap((query) => sessionOf(query) ?? []),
  );
  const before = stamps;
  stamps = new Map();
  for (const key of keys) stamps.set(key, await callApi("fileStamp", { of: key }).catch(() => null));
  return new Set([...keys].filter((key) => stamps.get(key) !== null && stamps.get(key) === before.get(key)));
}
