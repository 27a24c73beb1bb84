import "./sessions-screen.css";
import type { OverviewGroup, SessionRow } from "@plimsoll/inspector/api/library-views";
import { SearchX, TriangleAlert, X } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useApi } from "../api/use-api.ts";
import { Button } from "../components/button.tsx";
import { FilterInput } from "../components/filter-input.tsx";
import { ScreenHeader } from "../components/screen-header.tsx";
import { EmptyState, Loaded } from "../components/states.tsx";
import { countOf, formatCount, formatMoney } from "../format/numbers.ts";
import { setSearchOpen } from "../frame/search-state.ts";
import { href, type SessionsRoute } from "../routing/route.ts";
import { navigate } from "../routing/router.ts";
import { NoSessions } from "./no-sessions.tsx";
import { filterSessions, ownCost, parseSortOrder } from "./session-list.ts";
import { parseScope, type Scope, scopeGroup, scopeLabel } from "./session-scope.ts";
import { SessionTable } from "./session-table.tsx";

type Params = NonNullable<SessionsRoute["params"]>;

export function SessionsScreen({ route: { params = {} } }: { route: SessionsRoute }): ReactNode {
  const scope = parseScope(params.in);
  const sessions = useApi("sessions", {});
  const overview = useApi("overview", {}, { enabled: scope !== null });
  return (
    <Loaded query={sessions} loading="Reading sessions…">
      {(all) => {
        if (all.length === 0) return <NoSessions />;
        if (!scope) return <FilteredSessions all={all} params={params} scope={null} />;
        return (
          <Loaded query={overview}>
            {(view) => <FilteredSessions all={all} params={params} scope={scope} group={scopeGroup(scope, view)} />}
          </Loaded>
        );
      }}
    </Loaded>
  );
}

interface FilteredSessionsProps {
  all: SessionRow[];
  params: Params;
  scope: Scope | null;
  /** The scope's figures, if any session is in it. */
  group?: OverviewGroup;
}

function FilteredSessions({ all, params, scope, group }: FilteredSessionsProps): ReactNode {
  const { q: text = "", damaged: onlyDamaged } = params;
  const scoped = scope !== null;
  const shown = useMemo(() => {
    const keys = new Set(group?.sessionKeys);
    return filterSessions(all, text).filter(
      (session) => (!scoped || keys.has(session.key)) && (!onlyDamaged || session.problems.length > 0),
    );
  }, [all, text, onlyDamaged, scoped, group]);
  const damaged = all.filter((session) => session.problems.length > 0).length;
  const change = (changed: Params): void =>
    navigate({ screen: "sessions", params: { ...params, ...changed } }, { replace: true });

  const filters = (
    <>
      {scope && (
        <Button title={`Stop showing only ${scope.name}`} onClick={() => change({ in: undefined })}>
          {scopeLabel(scope)}
          <X role="img" aria-label="Remove this filter" />
        </Button>
      )}
      {(damaged > 0 || onlyDamaged) && (
        <Button aria-pressed={Boolean(onlyDamaged)} onClick={() => change({ damaged: onlyDamaged ? undefined : "1" })}>
          <TriangleAlert />
          {formatCount(damaged)} damaged
        </Button>
      )}
      <FilterInput
        label="Filter sessions"
        placeholder="Filter by title, project or model"
        value={text}
        onChange={(q) => change({ q })}
      />
    </>
  );
  const answer = (
    <>
      {scope && group && scope.by !== "project" && (
        <>
          Calls {scope.by === "day" ? "on" : "to"} {scopeLabel(scope)} cost <strong>{formatMoney(group.cost)}</strong>.{" "}
        </>
      )}
      <Answer shown={shown} total={all.length} />
    </>
  );
  return (
    <div className="fill sessions-screen">
      <ScreenHeader title="Sessions" actions={filters} answer={answer} />
      {shown.length > 0 ? (
        <SessionTable
          key={`${text} ${params.in} ${onlyDamaged}`}
          sessions={shown}
          all={all}
          order={parseSortOrder(params.sort)}
          onSort={(sort) => change({ sort })}
        />
      ) : (
        <EmptyState
          icon={SearchX}
          title="No session matches"
          action={<Button onClick={() => navigate({ screen: "sessions" })}>Clear the filters</Button>}
        >
          The filter reads titles, folders, models and ids. To look inside sessions,{" "}
          <button type="button" className="link" onClick={() => setSearchOpen(true)}>
            search all text
          </button>
          .
        </EmptyState>
      )}
    </div>
  );
}

function Answer({ shown, total }: { shown: SessionRow[]; total: number }): ReactNode {
  if (shown.length === 0) return `None of ${countOf(total, "session")} is shown.`;
  const cost = shown.reduce((sum, session) => sum + ownCost(session), 0);
  const dearest = shown.reduce((most, session) => (ownCost(session) > ownCost(most) ? session : most));
  const projects = new Set(shown.map((session) => session.cwd)).size;
  return (
    <>
      {shown.length < total && `${formatCount(shown.length)} of `}
      {countOf(total, "session")} in {countOf(projects, "project")} cost <strong>{formatMoney(cost)}</strong> in all.
      {shown.length > 1 && cost > 0 && (
        <>
          {" "}
          <a
            className="answer-link"
            href={href({ screen: "session", key: dearest.key, tab: "cost" })}
            title={dearest.title}
          >
            The most expensive
          </a>{" "}
          came to {formatMoney(ownCost(dearest))}.
        </>
      )}
    </>
  );
}
