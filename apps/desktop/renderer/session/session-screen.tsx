import "./session-screen.css";
import type { SessionView } from "@plimsoll/inspector/api/session-views";
import { type ReactNode, Suspense, useMemo } from "react";
import { useApi } from "../api/use-api.ts";
import { useJob } from "../api/use-job.ts";
import { ErrorBoundary } from "../components/error-boundary.tsx";
import { ScreenHeader } from "../components/screen-header.tsx";
import { Loaded, LoadingState, Notice } from "../components/states.tsx";
import { ReplayStatus } from "../replay/replay-status.tsx";
import { trialOf } from "../replay/trial.ts";
import { TrialControls } from "../replay/trial-controls.tsx";
import { href, type SessionRoute } from "../routing/route.ts";
import { Timeline } from "../timeline/timeline.tsx";
import { SessionActions, SessionDetails } from "./session-header.tsx";
import { SESSION_TABS } from "./tabs.ts";
import { useCallContext } from "./use-call-context.ts";

export function SessionScreen({ route }: { route: SessionRoute }): ReactNode {
  const query = useApi("session", { key: route.key, leafId: route.leaf }, { keepPrevious: true });
  return (
    <Loaded query={query} loading="Reading the session…">
      {(session) => (
        <>
          {query.error && <Notice tone="warning">This is the session as last read. {query.error.message}</Notice>}
          {!query.isFetching && route.call && !session.calls.some(({ number }) => number === route.call) && (
            <Notice tone="warning">Call {route.call} is not on this branch.</Notice>
          )}
          <OpenSession session={session} route={route} />
        </>
      )}
    </Loaded>
  );
}

function OpenSession({ session: recorded, route }: { session: SessionView; route: SessionRoute }): ReactNode {
  const trial = trialOf(route);
  const job = useJob("replay", trial && { key: route.key, trial });
  const { input: replayed, output: replay } = (trial && job.query.data) || {};
  const session = useMemo(
    () => (replay ? { ...recorded, calls: replay.calls, models: replay.models } : recorded),
    [recorded, replay],
  );
  const call = session.calls.find(({ number }) => number === route.call) ?? session.calls.at(-1) ?? null;
  const context = useCallContext(route, call?.number, replayed?.trial);
  const tab = SESSION_TABS.find(({ id }) => id === route.tab) ?? SESSION_TABS[0];
  const answer = call ? context.data?.headline : "No model has been called on this branch.";
  // The recording must not stand in for a replay that is not there.
  const isReady = !trial || replay !== undefined;
  return (
    <div className="fill session-screen">
      <ScreenHeader
        title={session.title}
        details={<SessionDetails session={recorded} route={route} />}
        actions={<SessionActions session={recorded} route={route} />}
        answer={trial ? <ReplayStatus job={job} /> : <span title={answer}>{answer}</span>}
      />
      {trial && <TrialControls route={route} replay={replay} />}
      {trial && job.query.error && <Notice tone="danger">{job.query.error.message}</Notice>}
      {isReady && (
        <>
          {call && <Timeline key={branchName(session)} session={session} call={call} />}
          <nav className="session-tabs" aria-label="Views of the session">
            {SESSION_TABS.map(({ id, label }) => (
              <a key={id} href={href({ ...route, tab: id })} aria-current={id === tab?.id ? "page" : undefined}>
                {label}
              </a>
            ))}
          </nav>
          <div className="fill session-panel">
            <ErrorBoundary key={tab?.id}>
              <Suspense fallback={<LoadingState />}>
                {tab && <tab.Panel session={session} route={route} call={call} context={context} replay={replay} />}
              </Suspense>
            </ErrorBoundary>
          </div>
        </>
      )}
    </div>
  );
}

/** Unlike its leaf, this stays the same while Pi appends to the branch. */
function branchName({ branches, leafId }: SessionView): string | undefined {
  return branches.find((branch) => branch.leafId === leafId && !branch.active)?.leafId;
}
