import type { SessionRow } from "@plimsoll/inspector/api/library-views";
import { ArrowDown, ArrowUp, ChevronRight, CornerDownRight, GitFork, TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { callApi } from "../api/client.ts";
import { Badge } from "../components/badge.tsx";
import { CopyButton } from "../components/copy-button.tsx";
import { VirtualRows } from "../components/virtual-rows.tsx";
import { modelName } from "../format/names.ts";
import { countOf, formatCount, formatMoney, formatTokens } from "../format/numbers.ts";
import { formatAgo, formatDateTime } from "../format/time.ts";
import { href } from "../routing/route.ts";
import { useCollapsedProjects } from "./collapsed-projects.ts";
import { ContextCurve } from "./context-curve.tsx";
import {
  groupByProject,
  type ListedSession,
  listRows,
  nextSortOrder,
  ownCalls,
  ownCost,
  type Project,
  type SortColumn,
  type SortOrder,
} from "./session-list.ts";

const MAX_INDENT = 4;
const PROBLEMS_IN_HINT = 5;

interface SessionTableProps {
  sessions: SessionRow[];
  /** Unfiltered, to name a fork's parent. */
  all: SessionRow[];
  order: SortOrder;
  onSort(sort: string): void;
}

export function SessionTable({ sessions, all, order, onSort }: SessionTableProps): ReactNode {
  const [collapsed, toggle] = useCollapsedProjects();
  const { column, descending } = order;
  const rows = useMemo(
    () => listRows(groupByProject(sessions, { column, descending }), collapsed),
    [sessions, column, descending, collapsed],
  );

  function heading(name: SortColumn, label: string): ReactNode {
    const Arrow = descending ? ArrowDown : ArrowUp;
    return (
      <button type="button" aria-pressed={name === column} onClick={() => onSort(nextSortOrder(order, name))}>
        {label}
        {name === column && <Arrow role="img" aria-label={descending ? "descending" : "ascending"} />}
      </button>
    );
  }

  return (
    <>
      <fieldset className="session-columns session-headings" aria-label="Sort by">
        {heading("title", "Session")}
        <span className="session-models">Model</span>
        {heading("peak", "Peak context")}
        {heading("calls", "Calls")}
        {heading("cost", "Cost")}
        {heading("updated", "Updated")}
      </fieldset>
      <VirtualRows key={`${column} ${descending}`} label="Sessions" rows={rows} rowHeight={34}>
        {(row, tabIndex) =>
          row.type === "project" ? (
            <ProjectLine
              project={row.project}
              collapsed={row.collapsed}
              tabIndex={tabIndex}
              onToggle={() => toggle(row.project.cwd)}
            />
          ) : (
            <SessionLine listed={row} all={all} tabIndex={tabIndex} />
          )
        }
      </VirtualRows>
    </>
  );
}

interface ProjectLineProps {
  project: Project;
  collapsed: boolean;
  tabIndex: number;
  onToggle(): void;
}

function ProjectLine({ project, collapsed, tabIndex, onToggle }: ProjectLineProps): ReactNode {
  return (
    <div className="session-columns project-line">
      <button
        type="button"
        className="project-toggle"
        aria-expanded={!collapsed}
        tabIndex={tabIndex}
        onClick={onToggle}
      >
        <ChevronRight className="disclosure" />
        <strong className="truncate">{project.name}</strong>
        <span className="number muted">{countOf(project.sessions.length, "session")}</span>
        <span className="truncate faint">{project.cwd !== project.name && project.cwd}</span>
      </button>
      <strong className="number">{formatMoney(project.cost)}</strong>
    </div>
  );
}

interface SessionLineProps {
  listed: ListedSession;
  all: SessionRow[];
  tabIndex: number;
}

function SessionLine({ listed: { session, depth }, all, tabIndex }: SessionLineProps): ReactNode {
  const { key, title, models, problems, copiedCalls, copiedCost } = session;
  const parent = session.parentKey === null ? undefined : all.find((other) => other.key === session.parentKey);
  return (
    <div className="session-columns session-line">
      <div className="session-title" style={{ paddingLeft: 22 + 20 * Math.min(Math.max(0, depth - 1), MAX_INDENT) }}>
        {depth > 0 && <CornerDownRight className="faint" />}
        <a className="truncate" href={href({ screen: "session", key })} title={title} tabIndex={tabIndex}>
          {title}
        </a>
        {parent && (
          <Badge title={`Forked from “${parent.title}” in ${parent.cwd}`}>
            <GitFork />
            fork
          </Badge>
        )}
        {session.synthetic && <Badge title="Recorded against a mock provider">sample</Badge>}
        {problems.length > 0 && (
          <Badge tone="warning" title={problemsHint(session)}>
            <TriangleAlert />
            {countOf(problems.length, "problem")}
          </Badge>
        )}
        <span className="session-resume">
          <CopyButton
            label="Resume in Pi"
            hint="Copies the command that resumes this session"
            text={async () => (await callApi("session", { key })).resumeCommand}
            tabIndex={tabIndex}
          />
        </span>
      </div>
      <span className="session-models muted" title={models.join("\n")}>
        <span className="truncate">{modelName(models.at(-1) ?? "")}</span>
        {models.length > 1 && <span className="faint">+{models.length - 1}</span>}
      </span>
      <span className="session-peak number muted">
        <ContextCurve values={session.curve} width={64} height={16} />
        <span>{session.peakTokens > 0 ? formatTokens(session.peakTokens) : "–"}</span>
        <span className="visually-hidden">tokens at peak</span>
      </span>
      <span
        className="number muted"
        title={
          copiedCalls > 0
            ? `${countOf(session.calls, "call")} with the ${formatCount(copiedCalls)} copied from its parent`
            : undefined
        }
      >
        {copiedCalls > 0 && "+"}
        {formatCount(ownCalls(session))}
        <span className="visually-hidden"> calls</span>
      </span>
      <span
        className={copiedCost > 0 ? "number copied" : "number"}
        title={
          copiedCost > 0
            ? `${formatMoney(session.cost)} with the ${formatMoney(copiedCost)} copied from its parent`
            : undefined
        }
      >
        {copiedCost > 0 && "+"}
        {formatMoney(ownCost(session))}
      </span>
      <span className="number muted" title={formatDateTime(session.updatedAt)}>
        {formatAgo(session.updatedAt, Date.now())}
      </span>
    </div>
  );
}

function problemsHint({ problems }: SessionRow): string {
  return problems
    .slice(0, PROBLEMS_IN_HINT)
    .map(({ line, message }) => `Line ${line}: ${message}`)
    .join("\n");
}
