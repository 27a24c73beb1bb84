import { promptTokens } from "@plimsoll/core/history/message";
import type { ProblemView } from "../api/library-views.ts";
import type { CallPoint } from "../api/session-views.ts";
import { callPointOf } from "./call-point.ts";
import type { SessionAnalysis } from "./session-analysis.ts";
import { costOf } from "./session-view.ts";

export interface InspectedCall extends CallPoint {
  /** Zero where the provider reported none. */
  reportedTokens: number;
}

/** A whole session file, over all its branches. */
export interface Inspection {
  id: string;
  path: string;
  title: string;
  entries: number;
  cost: number;
  problems: ProblemView[];
  /** In file order. */
  calls: InspectedCall[];
}

export function inspectionOf(analysis: SessionAnalysis): Inspection {
  const { read, path, title, tree, calls } = analysis.session;
  return {
    id: read.header?.id ?? "",
    path,
    title,
    entries: tree.nodes.length,
    cost: costOf(tree.nodes),
    problems: read.problems,
    calls: calls.map((_, index) => {
      const call = analysis.call(index + 1);
      return { ...callPointOf(call), reportedTokens: promptTokens(call.usage) };
    }),
  };
}
