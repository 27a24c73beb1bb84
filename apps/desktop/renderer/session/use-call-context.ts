import type { ContextView } from "@plimsoll/inspector/api/session-views";
import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useApi } from "../api/use-api.ts";
import type { SessionRoute } from "../routing/route.ts";

/** What a call held. It asks for one call at a time, so a scrub skips the calls passed meanwhile and builds no queue. */
export function useCallContext(route: SessionRoute, call: number | undefined): UseQueryResult<ContextView> {
  const [asked, setAsked] = useState(call);
  // A finding's items, or the chosen one, may be among those left out.
  const withLeftOut = route.show === "leftOut" || Boolean(route.only || route.item);
  const query = useApi(
    "context",
    { key: route.key, call: asked ?? 0, withLeftOut },
    { enabled: asked !== undefined, keepPrevious: true },
  );
  const answered = !query.isFetching;
  useEffect(() => {
    if (answered) setAsked(call);
  }, [answered, call]);
  return query;
}
