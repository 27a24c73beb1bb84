import "./overview-screen.css";
import type { OverviewView } from "@plimsoll/inspector/api/library-views";
import type { ReactNode } from "react";
import { useApi } from "../api/use-api.ts";
import { BasisLabel } from "../components/basis-label.tsx";
import { ScreenHeader } from "../components/screen-header.tsx";
import { Loaded } from "../components/states.tsx";
import { projectName } from "../format/names.ts";
import { countOf, formatCount, formatMoney, formatShare, formatTokens } from "../format/numbers.ts";
import { href } from "../routing/route.ts";
import { NoSessions } from "../sessions/no-sessions.tsx";
import { scopeHref } from "../sessions/session-scope.ts";
import { DayChart } from "./day-chart.tsx";
import { GroupTable } from "./group-table.tsx";

export function OverviewScreen(): ReactNode {
  return (
    <Loaded query={useApi("overview", {})} loading="Reading sessions…">
      {(overview) => (overview.totals.sessions === 0 ? <NoSessions /> : <Overview overview={overview} />)}
    </Loaded>
  );
}

function Overview({ overview }: { overview: OverviewView }): ReactNode {
  const { totals } = overview;
  const byProject = overview.byProject.toSorted((a, b) => b.cost - a.cost);
  const byModel = overview.byModel.toSorted((a, b) => b.cost - a.cost);
  const byDay = overview.byDay.toSorted((a, b) => (a.name < b.name ? 1 : -1));
  const cacheHits = formatShare(totals.cacheReadTokens, totals.promptTokens);
  const synthetic = useApi("sessions", {}).data?.filter((session) => session.synthetic).length ?? 0;
  const [top] = byProject;
  const answer = (
    <>
      {countOf(totals.sessions, "session")} cost <strong>{formatMoney(totals.cost)}</strong>
      {top && top.cost > 0 && byProject.length > 1 && (
        <>
          , {formatShare(top.cost, totals.cost)} of it in{" "}
          <a className="answer-link" href={scopeHref({ by: "project", name: top.name })}>
            {projectName(top.name)}
          </a>
        </>
      )}
      . The cache served <strong>{cacheHits}</strong> of prompt tokens.
      {synthetic > 0 && ` This includes ${countOf(synthetic, "synthetic sample")}.`}
    </>
  );
  const figures = [
    { label: "Cost", value: formatMoney(totals.cost), sort: "-cost" },
    { label: "Calls", value: formatCount(totals.calls), sort: "-calls" },
    { label: "Prompt tokens", value: formatTokens(totals.promptTokens), sort: "-peak" },
    { label: "Cache hits", value: cacheHits, sort: "-peak" },
    { label: "Output tokens", value: formatTokens(totals.outputTokens), sort: "-calls" },
  ];
  return (
    <>
      <ScreenHeader title="Overview" actions={<BasisLabel basis="reported" />} answer={answer} />
      <div className="overview">
        <div className="overview-figures">
          {figures.map(({ label, value, sort }) => (
            <a key={label} href={href({ screen: "sessions", params: { sort } })}>
              <span className="muted">{label}</span>
              <strong className="number">{value}</strong>
            </a>
          ))}
        </div>
        <DayChart byDay={overview.byDay} />
        <GroupTable by="project" heading="Project" groups={byProject} />
        <GroupTable by="model" heading="Model" groups={byModel} />
        <GroupTable by="day" heading="Day" groups={byDay} />
      </div>
    </>
  );
}
