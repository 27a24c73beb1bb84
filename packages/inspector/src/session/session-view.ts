import { sum } from "@plimsoll/core/usage/apportion";
import { NO_MODEL } from "@plimsoll/pi/session/messages";
import type { BranchView, SessionView } from "../api/session-views.ts";
import { callPointOf, modelViewOf } from "./call-point.ts";
import type { OpenSession } from "./open-session.ts";
import type { EntryRecord } from "./open-session-records.ts";
import { resumeCommand } from "./resume-command.ts";
import type { SessionAnalysis } from "./session-analysis.ts";

/** `listed` is what only the list of sessions knows. */
export function sessionView(
  analysis: SessionAnalysis,
  listed: Pick<SessionView, "key" | "synthetic">,
  leafId?: string,
): SessionView {
  const { session, catalogue } = analysis;
  const { header, problems } = session.read;
  const branch = session.tree.branchThrough(leafId);
  const calls = analysis.callsOn(branch);
  const models = new Map(calls.map(({ model, plan }) => [model, plan]));
  models.delete(NO_MODEL);
  return {
    key: listed.key,
    id: header?.id ?? "",
    path: session.path,
    cwd: header?.cwd ?? "",
    title: session.title,
    synthetic: listed.synthetic,
    entries: session.tree.nodes.length,
    totalCalls: session.calls.length,
    totalCost: costOf(session.tree.nodes),
    problems,
    resumeCommand: resumeCommand(session.path, header ?? {}),
    branches: branchesOf(session),
    leafId: branch.at(-1)?.id ?? null,
    calls: calls.map(callPointOf),
    models: Object.fromEntries([...models].map(([model, plan]) => [model, modelViewOf(catalogue, model, plan)])),
  };
}

export function costOf(records: readonly EntryRecord[]): number {
  return sum(records.map(({ spend }) => spend?.usage.cost.total ?? 0));
}

interface Trail {
  calls: number;
  /** The first request since the last fork, and the latest one at all. */
  firstOwn: string;
  latest: string;
}

function branchesOf({ tree }: OpenSession): BranchView[] {
  const trails = new Map<string | null, Trail>();
  const branches: BranchView[] = [];
  for (const record of tree.nodes) {
    const above = trails.get(record.parentId);
    const forked = record.parentId !== null && tree.childCount(record.parentId) > 1;
    const request = record.role === "user" ? record.label : "";
    const trail = {
      calls: (above?.calls ?? 0) + (record.callNumber ? 1 : 0),
      firstOwn: (!forked && above?.firstOwn) || request,
      latest: request || (above?.latest ?? ""),
    };
    trails.set(record.id, trail);
    if (tree.childCount(record.id) > 0) continue;
    branches.push({
      leafId: record.id,
      label: trail.firstOwn || trail.latest || record.label,
      calls: trail.calls,
      updatedAt: record.time,
      active: record.id === tree.resumesAt,
    });
  }
  return branches;
}
