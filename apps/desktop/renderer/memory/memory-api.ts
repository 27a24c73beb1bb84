import type { Outcome } from "@plimsoll/inspector/memory/memory-views";
import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { queryClient } from "../api/client.ts";
import { apiQuery } from "../api/use-api.ts";

const POLL_MS = 1000;

function refreshMemory(): Promise<void> {
  return queryClient.invalidateQueries({
    predicate: ({ queryKey: [name] }) => name === "memory" || name === "memoryRecord",
  });
}

/** Pi and the command write journals too, and those are not among the files that the library follows. */
export function useJournalsFollowed(): void {
  const stamp = useQuery({ ...apiQuery("memoryStamp", {}), refetchInterval: POLL_MS }).data;
  useEffect(() => {
    if (stamp !== undefined) refreshMemory();
  }, [stamp]);
}

/** Resolves to the record's id once the screen shows the change, and throws a refusal. */
export async function saved(change: Promise<Outcome>): Promise<string> {
  const outcome = await change;
  await refreshMemory();
  if ("refusal" in outcome) throw new Error(outcome.refusal);
  return outcome.id;
}
