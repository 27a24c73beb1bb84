import type { SessionIndex } from "@plimsoll/engine/index/session-index";
import type { Spend } from "@plimsoll/engine/index/spend";
import type { OverviewGroup, OverviewView, Totals } from "../api/library-views.ts";
import { copiedSpend } from "./copied-spend.ts";
import { type Shelf, sessionKey, sessionsOn } from "./listed-session.ts";

type Groups = Map<string, OverviewGroup>;

function noTotals(): Totals {
  return { sessions: 0, calls: 0, cost: 0, promptTokens: 0, cacheReadTokens: 0, outputTokens: 0 };
}

function add(totals: Totals, spend: Spend): void {
  totals.calls += spend.calls;
  totals.cost += spend.cost;
  totals.promptTokens += spend.promptTokens;
  totals.cacheReadTokens += spend.cacheReadTokens;
  totals.outputTokens += spend.outputTokens;
}

/** The named group, with the session counted in it. Sessions come one at a time. */
function groupFor(groups: Groups, name: string, key: string): OverviewGroup {
  const group = groups.get(name) ?? { name, sessionKeys: [], ...noTotals() };
  groups.set(name, group);
  if (group.sessionKeys.at(-1) !== key) group.sessions = group.sessionKeys.push(key);
  return group;
}

function localDay(time: number): string {
  return new Date(time - new Date(time).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** Every time zone's days begin on a quarter of an hour, so one look-up serves all the calls in it. */
function dayNamer(): (time: number) => string {
  const days = new Map<number, string>();
  return (time) => {
    const quarter = Math.floor(time / 900_000);
    const day = days.get(quarter) ?? localDay(time);
    days.set(quarter, day);
    return day;
  };
}

function byName(a: OverviewGroup, b: OverviewGroup): number {
  return a.name < b.name ? -1 : 1;
}

function dearestFirst(groups: Groups): OverviewGroup[] {
  return [...groups.values()].sort((a, b) => b.cost - a.cost || byName(a, b));
}

export function overviewOf(index: SessionIndex, shelf: Shelf): OverviewView {
  const sessions = sessionsOn(index, shelf);
  const copied = copiedSpend(index, sessions);
  const totals = { ...noTotals(), sessions: sessions.length };
  const [days, projects, models]: [Groups, Groups, Groups] = [new Map(), new Map(), new Map()];
  const dayOf = dayNamer();
  for (const { row, path, summary } of sessions) {
    const key = sessionKey(path);
    const project = groupFor(projects, summary.cwd, key);
    for (const spend of index.spend(row)) {
      if (copied.get(row)?.has(spend.fingerprint)) continue;
      add(totals, spend);
      add(project, spend);
      add(groupFor(days, dayOf(spend.time || summary.startedAt), key), spend);
      add(groupFor(models, summary.spendModels[spend.model] ?? "unknown", key), spend);
    }
  }
  return {
    totals,
    byDay: [...days.values()].sort(byName),
    byProject: dearestFirst(projects),
    byModel: dearestFirst(models),
  };
}
