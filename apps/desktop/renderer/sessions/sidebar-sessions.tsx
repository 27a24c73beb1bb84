import "./sidebar-sessions.css";
import { ChevronRight, CornerDownRight, TriangleAlert } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { useApi } from "../api/use-api.ts";
import { VirtualRows } from "../components/virtual-rows.tsx";
import { formatCount, formatMoney } from "../format/numbers.ts";
import { formatDateTime } from "../format/time.ts";
import { href } from "../routing/route.ts";
import { useOpenSessionKey } from "../routing/router.ts";
import { useCollapsedProjects } from "./collapsed-projects.ts";
import { ContextCurve } from "./context-curve.tsx";
import { groupByProject, NEWEST_FIRST, type SidebarRow, sidebarRows } from "./session-list.ts";
import { scopeHref } from "./session-scope.ts";

export function SidebarSessions(): ReactNode {
  const { data: sessions } = useApi("sessions", {});
  const openKey = useOpenSessionKey();
  const [collapsed, toggle] = useCollapsedProjects();
  const projects = useMemo(() => groupByProject(sessions ?? [], NEWEST_FIRST), [sessions]);
  const rows = useMemo(() => sidebarRows(projects, collapsed, openKey), [projects, collapsed, openKey]);

  function draw(row: SidebarRow, tabIndex: number): ReactNode {
    switch (row.type) {
      case "project":
        return (
          <button
            type="button"
            className="choice sidebar-row sidebar-project"
            title={row.project.cwd}
            aria-expanded={!row.collapsed}
            tabIndex={tabIndex}
            onClick={() => toggle(row.project.cwd)}
          >
            <ChevronRight className="disclosure" />
            <span className="truncate">{row.project.name}</span>
            <span className="number faint">{formatCount(row.project.sessions.length)}</span>
          </button>
        );
      case "session":
        return (
          <a
            className="choice sidebar-row sidebar-session"
            href={href({ screen: "session", key: row.key })}
            title={`${row.session.title}\n${formatDateTime(row.session.updatedAt)} · ${formatMoney(row.session.cost)}`}
            aria-current={row.key === openKey ? "page" : undefined}
            tabIndex={tabIndex}
          >
            {row.depth > 0 && <CornerDownRight role="img" aria-label="Fork" />}
            <span className="truncate">{row.session.title}</span>
            {row.session.problems.length > 0 && <TriangleAlert className="damaged" role="img" aria-label="Damaged" />}
            <ContextCurve values={row.session.curve} width={28} height={12} />
          </a>
        );
      case "more":
        return (
          <a
            className="choice sidebar-row sidebar-session"
            href={scopeHref({ by: "project", name: row.cwd }, "-updated")}
            tabIndex={tabIndex}
          >
            <span className="faint">{formatCount(row.hidden)} more…</span>
          </a>
        );
    }
  }

  if (rows.length === 0) return null;
  return (
    <nav className="sidebar-sessions" aria-label="Sessions by project">
      <VirtualRows label="Recent sessions" rows={rows} rowHeight={28} revealKey={openKey}>
        {draw}
      </VirtualRows>
    </nav>
  );
}
