import type { Trial } from "@plimsoll/inspector/api/replay-views";
import type { ContextView } from "@plimsoll/inspector/api/session-views";
import type { UseQueryResult } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { useApi } from "../api/use-api.ts";
import type { SessionRoute } from "../routing/route.ts";

/** What a call held. It asks for one call at a time, so a scrub skips the calls passed meanwhile and builds no queue. */
export function useCallContext(
  route: SessionRoute,
  call: number | undefined,
  trial: Trial | undefined,
): UseQueryResult<ContextView> {
  const [asked, setAsked] = useState({ call, trial });
  // A finding's items, or the chosen one, may be among those left out.
  const withLeftOut = route.show === "leftOut" || Boolean(route.only || route.item);
  const query = useApi(
    "context",
    { key: route.key, call: asked.call ?? 0, withLeftOut, trial: asked.trial },
    { enabled: asked.call !== undefined, keepPrevious: true },
  );
  const answered = !query.isFetching;
  useEffect(() => {
    if (answered) setAsked({ call, trial });
  }, [answered, call, trial]);
  return query;
}
