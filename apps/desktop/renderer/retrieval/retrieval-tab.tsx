import "./retrieval-tab.css";
import type { RetrievalView } from "@plimsoll/inspector/retrieval/retrieval-views";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { useUntilWhole } from "../api/use-until-whole.ts";
import { BasisLabel } from "../components/basis-label.tsx";
import { ScrollRegion } from "../components/scroll-region.tsx";
import { Loaded, Notice } from "../components/states.tsx";
import { useSettled } from "../components/use-settled.ts";
import { formatCount } from "../format/numbers.ts";
import { trialOf } from "../replay/trial.ts";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";
import { NoCalls } from "../session/no-calls.tsx";
import type { TabProps } from "../session/tabs.ts";
import { CandidateRow } from "./candidate-row.tsx";
import { EarlierRequests } from "./earlier-requests.tsx";

const PLACEHOLDER_CHARACTERS = 200;

export function RetrievalTab({ route, call }: TabProps): ReactNode {
  if (!call) return <NoCalls />;
  return <Trying route={route} call={call.number} />;
}

function Trying({ route, call }: { route: SessionRoute; call: number }): ReactNode {
  const input = { key: route.key, leafId: route.leaf, trial: trialOf(route) };
  const query = useApi(
    "retrieval",
    { ...input, call: useSettled(call), text: useSettled(route.query) },
    { keepPrevious: true },
  );
  useUntilWhole(query);
  return (
    <section className="fill" aria-label="Retrieval">
      <label className="retrieval-query">
        <span className="muted">Request at call {formatCount(call)}</span>
        <input
          type="search"
          className="text-input"
          value={route.query ?? ""}
          placeholder={query.data?.request.slice(0, PLACEHOLDER_CHARACTERS) || "Words, a path or an identifier"}
          onChange={(event) => choose({ query: event.target.value })}
        />
      </label>
      <Loaded query={query} loading="Planning the session…">
        {(view) => <Outcome view={view} route={route} />}
      </Loaded>
    </section>
  );
}

function Outcome({ view, route }: { view: RetrievalView; route: SessionRoute }): ReactNode {
  const hasMatches = view.rankings.some(({ candidates }) => candidates.length > 0);
  const isOwnRequest = !route.query?.trim();
  return (
    <ScrollRegion className="retrieval-outcome" label="Candidates">
      <p className="retrieval-answer">
        <span role="status">{view.headline}</span>{" "}
        <BasisLabel basis={view.plan === "recorded" ? "estimated" : "simulated"} />
      </p>
      <p className="truncate retrieval-reading faint">
        {isOwnRequest && "This is the call's own request. Type to try another. "}
        {view.literals.length > 0 && `Exactly: ${view.literals.join(", ")}. `}
        {view.words.length > 0 && `Words: ${view.words.join(", ")}.`}
      </p>
      {view.notice &&
        (view.isPartial ? <p className="muted">{view.notice}</p> : <Notice tone="warning">{view.notice}</Notice>)}
      <div className="retrieval-rankings">
        {!hasMatches && isOwnRequest && <EarlierRequests route={route} call={view.call} />}
        {hasMatches &&
          view.rankings.map(({ name, candidates }) => (
            <section key={name} aria-label={name}>
              <h2 className="ruled-title">{view.rankings.length > 1 ? name : "Matches"}</h2>
              {candidates.length === 0 && <p className="muted">Nothing matches.</p>}
              <ol className="plain-list">
                {candidates.map((candidate) => (
                  <CandidateRow key={candidate.document} candidate={candidate} route={route} />
                ))}
              </ol>
            </section>
          ))}
      </div>
    </ScrollRegion>
  );
}
