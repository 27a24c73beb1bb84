import type { ContextView } from "@plimsoll/inspector/api/session-views";
import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useApi } from "../api/use-api.ts";

/** What a call held. It asks for one call at a time, so a scrub skips the calls passed meanwhile and builds no queue. */
export function useCallContext(key: string, call: number | undefined): UseQueryResult<ContextView> {
  const [asked, setAsked] = useState(call);
  const query = useApi("context", { key, call: asked ?? 0 }, { enabled: asked !== undefined, keepPrevious: true });
  const answered = !query.isFetching;
  useEffect(() => {
    if (answered) setAsked(call);
  }, [answered, call]);
  return query;
}
