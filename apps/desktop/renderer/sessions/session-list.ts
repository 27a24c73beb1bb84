import type { SessionRow } from "@plimsoll/inspector/api/library-views";
import { projectNames } from "../format/names.ts";

/** What a session adds to a total: a fork's copy of its parent's spend is counted with the parent. */
export function ownCost(session: SessionRow): number {
  return session.cost - session.copiedCost;
}

export function ownCalls(session: SessionRow): number {
  return session.calls - session.copiedCalls;
}

const SORT_VALUES = {
  updated: (session) => session.updatedAt,
  title: (session) => session.title.toLowerCase(),
  peak: (session) => session.peakTokens,
  calls: ownCalls,
  cost: ownCost,
} satisfies Record<string, (session: SessionRow) => number | string>;

export type SortColumn = keyof typeof SORT_VALUES;

export interface SortOrder {
  column: SortColumn;
  descending: boolean;
}

export const NEWEST_FIRST: SortOrder = { column: "updated", descending: true };

/** Reads `cost` or `-cost` from an address. */
export function parseSortOrder(text: string | undefined): SortOrder {
  const column = text?.replace(/^-/, "") ?? "";
  if (!Object.hasOwn(SORT_VALUES, column)) return NEWEST_FIRST;
  return { column: column as SortColumn, descending: column !== text };
}

/** The order after a click on a column's heading, as written in an address. */
export function nextSortOrder(order: SortOrder, column: SortColumn): string {
  const descending = order.column === column ? !order.descending : column !== "title";
  return descending ? `-${column}` : column;
}

/** Keeps the sessions that have every word in their title, folder, id or models. */
export function filterSessions(sessions: readonly SessionRow[], text: string): SessionRow[] {
  const words = text.toLowerCase().split(/\s+/);
  return sessions.filter((session) => {
    const described = [session.title, session.cwd, session.id, ...session.models].join("\n").toLowerCase();
    return words.every((word) => described.includes(word));
  });
}

export interface ListedSession {
  session: SessionRow;
  /** How many listed ancestors it is shown under. */
  depth: number;
}

export interface Project {
  cwd: string;
  /** Its folder, and the one above where two projects would read the same. */
  name: string;
  sessions: ListedSession[];
  calls: number;
  cost: number;
}

function compareValues(a: number | string, b: number | string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

/** A session's furthest listed ancestor. Among files that name each other as parents, it is the first met twice. */
function rootOf(session: SessionRow, byKey: ReadonlyMap<string | null, SessionRow>): SessionRow {
  const passed = new Set<SessionRow>();
  let root = session;
  for (let parent = byKey.get(root.parentKey); parent && !passed.has(root); parent = byKey.get(root.parentKey)) {
    passed.add(root);
    root = parent;
  }
  return root;
}

/** Puts each fork straight after its parent, and each family where its first member would be. */
function nestForks(sorted: readonly SessionRow[]): ListedSession[] {
  const byKey = new Map(sorted.map((session) => [session.key, session]));
  const forks = Map.groupBy(sorted, (session) => session.parentKey);
  const pending = sorted.map((session) => ({ session: rootOf(session, byKey), depth: 0 })).reverse();
  const listed = new Map<string, ListedSession>();
  for (let next = pending.pop(); next; next = pending.pop()) {
    if (listed.has(next.session.key)) continue;
    listed.set(next.session.key, next);
    for (const session of forks.get(next.session.key)?.toReversed() ?? []) {
      pending.push({ session, depth: next.depth + 1 });
    }
  }
  return [...listed.values()];
}

/** Projects are ordered by their total where the column has one, else by their first session. */
export function groupByProject(sessions: readonly SessionRow[], { column, descending }: SortOrder): Project[] {
  const sign = descending ? -1 : 1;
  const value = SORT_VALUES[column];
  const sorted = sessions.toSorted((a, b) => sign * compareValues(value(a), value(b)) || compareValues(a.key, b.key));
  const byFolder = Map.groupBy(sorted, (session) => session.cwd);
  const names = projectNames(byFolder.keys());
  const projects = [...byFolder].map(([cwd, members]) => ({
    cwd,
    name: names.get(cwd) ?? cwd,
    sessions: nestForks(members),
    calls: members.reduce((sum, session) => sum + ownCalls(session), 0),
    cost: members.reduce((sum, session) => sum + ownCost(session), 0),
  }));
  if (column === "cost" || column === "calls") projects.sort((a, b) => sign * (a[column] - b[column]));
  return projects;
}

type ListRow =
  | { type: "project"; key: string; project: Project; collapsed: boolean }
  | ({ type: "session"; key: string } & ListedSession);

/** The flat rows that a virtual list draws. */
export function listRows(projects: readonly Project[], collapsedFolders: ReadonlySet<string>): ListRow[] {
  return projects.flatMap((project): ListRow[] => {
    const collapsed = collapsedFolders.has(project.cwd);
    const members = collapsed ? [] : project.sessions;
    return [
      { type: "project", key: `project:${project.cwd}`, project, collapsed },
      ...members.map((listed) => ({ type: "session" as const, key: listed.session.key, ...listed })),
    ];
  });
}

const SIDEBAR_ROWS = 24;
const LEAST_PER_PROJECT = 5;

export type SidebarRow = ListRow | { type: "more"; key: string; cwd: string; hidden: number };

/** Each project's first sessions and the open one, so that a busy project does not push the others out of sight. */
export function sidebarRows(
  projects: readonly Project[],
  collapsed: ReadonlySet<string>,
  openKey: string | null,
): SidebarRow[] {
  const share = Math.max(LEAST_PER_PROJECT, Math.floor(SIDEBAR_ROWS / projects.length));
  return projects.flatMap((project): SidebarRow[] => {
    const rows = listRows([project], collapsed);
    const shown = rows.filter((row, index) => index <= share || row.key === openKey);
    const hidden = rows.length - shown.length;
    return hidden > 1 ? [...shown, { type: "more", key: `more:${project.cwd}`, cwd: project.cwd, hidden }] : rows;
  });
}
