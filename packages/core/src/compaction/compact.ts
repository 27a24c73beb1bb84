import { checksum } from "../planner/checksum.ts";
import { ModelRun, type Summariser } from "./model-run.ts";
import { type Point, pointsWithin } from "./points.ts";
import { type Assignment, prepare, SUMMARY_TOKENS } from "./preparation.ts";
import { sourceCheck } from "./quoted-values.ts";
import { withoutInventions } from "./repair.ts";
import { type StoredNode, type StoredRun, sourcesOf } from "./stored-run.ts";

export type Outcome = Pick<StoredRun, "method" | "failure" | "unreadFromId" | "unquoted" | "nodes"> & {
  points: Point[];
};

/** The points of a new summary, and its nodes. Whatever the summariser does, there is an outcome. */
export async function compact(
  assignment: Assignment,
  summariser: Summariser,
  onProgress: (done: number, expected: number) => void,
): Promise<Outcome> {
  const preparation = prepare(assignment);
  if (typeof preparation === "string") return withoutModel(assignment, preparation);
  const report = (done: number): void => onProgress(done, Math.max(done, preparation.calls));
  const run = new ModelRun(assignment, preparation, summariser, report);
  report(0);
  try {
    const points = await run.run();
    const nodes = run.nodes.map((node) => (node === run.nodes.at(-1) ? { ...node, text: undefined } : node));
    return { method: "model", points, nodes, unquoted: run.unquoted };
  } catch (error) {
    const failure = (error as Error).message;
    if (run.nodes.length === 0) return withoutModel(assignment, failure);
    return { method: "model", failure, ...run.salvage(), nodes: run.nodes, unquoted: run.unquoted };
  }
}

/** It carries the earlier summary's points over, which would otherwise be lost with it. */
export function withoutModel(
  { branch, end, earlier, count }: Pick<Assignment, "branch" | "end" | "earlier" | "count">,
  failure?: string,
): Outcome {
  const { points, unquoted } = withoutInventions(earlier?.points ?? [], sourceCheck(branch.messages.slice(0, end)));
  const [children, sources] = [earlier ? [earlier.id] : [], sourcesOf(branch, 0, end)];
  const id = checksum([...children, sources?.lastId ?? "", branch.messages.at(-1)?.id ?? ""]);
  const nodes: StoredNode[] = [{ id, kind: earlier ? "update" : "segment", children, sources }];
  return { method: "plain", failure, points: pointsWithin(points, SUMMARY_TOKENS, count), nodes, unquoted };
}
