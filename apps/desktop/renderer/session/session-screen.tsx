import { type ReactNode, Suspense } from "react";
import { useApi } from "../api/use-api.ts";
import { ScreenHeader } from "../components/screen-header.tsx";
import { Loaded, LoadingState } from "../components/states.tsx";
import type { SessionRoute } from "../routing/route.ts";
import { SESSION_TABS } from "./tabs.ts";

export function SessionScreen({ route }: { route: SessionRoute }): ReactNode {
  const query = useApi("session", { key: route.key, leafId: route.leaf }, { keepPrevious: true });
  const tab = SESSION_TABS.find(({ id }) => id === route.tab) ?? SESSION_TABS[0];
  return (
    <Loaded query={query}>
      {(session) => {
        const call = session.calls.find(({ number }) => number === route.call) ?? session.calls.at(-1) ?? null;
        return (
          <>
            <ScreenHeader title={session.title} answer={session.path} />
            <Suspense fallback={<LoadingState />}>
              {tab && <tab.Panel session={session} route={route} call={call} />}
            </Suspense>
          </>
        );
      }}
    </Loaded>
  );
}
