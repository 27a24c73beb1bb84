import type { FailureView, SwitchReport } from "@plimsoll/inspector/switches/switch-views";
import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { ScrollRegion } from "../components/scroll-region.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { Loaded } from "../components/states.tsx";
import { countOf } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { CallLink } from "../session/call-link.tsx";
import { EntryLink } from "../session/entry-link.tsx";
import { Models } from "./models.tsx";
import { Outcomes } from "./outcomes.tsx";
import { ToneIcon } from "./tone-icon.tsx";

export function Report({ query, route }: { query: UseQueryResult<SwitchReport>; route: SessionRoute }): ReactNode {
  return (
    <Loaded query={query} loading="Planning the call…">
      {(report) => {
        const failures = (isLater: boolean): ReactNode =>
          report.failures
            .filter(({ answeredBefore }) => answeredBefore > 0 === isLater)
            .map((failure) => <Failure key={failure.entryId} failure={failure} route={route} />);
        return (
          <ScrollRegion className="fill switch-report" label="The switch" aria-busy={query.isPlaceholderData}>
            <header>
              <h2>
                <ToneIcon tone={report.tone} />
                {report.headline}
              </h2>
              {report.notes.map((note) => (
                <p key={note}>{note}</p>
              ))}
            </header>
            {failures(false)}
            <Outcomes report={report} route={route} />
            <Models report={report} route={route} />
            {failures(true)}
          </ScrollRegion>
        );
      }}
    </Loaded>
  );
}

function Failure({ failure, route }: { failure: FailureView; route: SessionRoute }): ReactNode {
  const { calls, answeredBefore, reason } = failure;
  const isLater = answeredBefore > 0;
  return (
    <article className="switch-failure" data-tone={isLater ? "warning" : "danger"}>
      <h3>
        {countOf(calls.length, isLater ? "later call" : "call")} failed, most likely because {reason}
      </h3>
      <pre>{failure.evidence}</pre>
      <p>
        {isLater && `The model had answered ${countOf(answeredBefore, "call")}, so the switch is an unlikely cause. `}
        {failure.remedy}
      </p>
      <p className="run">
        <ShowMore rows={calls} first={8}>
          {(shown) => shown.map((call) => <CallLink key={call} branch={route} call={call} />)}
        </ShowMore>
        <EntryLink from={route} entryId={failure.entryId}>
          Show in transcript
        </EntryLink>
      </p>
    </article>
  );
}
