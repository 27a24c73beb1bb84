import type { LikenessOf } from "../retrieval/fusion.ts";
import type { HistoryDocument } from "../retrieval/history-index.ts";
import type { Workspace } from "../working-set/workspace.ts";
import { positionsOf } from "./handles.ts";
import { searchHistory } from "./history-search.ts";
import { latestText, linesHolding } from "./latest-text.ts";
import { originalsAt } from "./originals.ts";
import { type Page, pageOf } from "./pages.ts";
import { checkedQuery } from "./tools.ts";

/** Some models fill every parameter, so an empty one counts as absent. */
export interface RecallRequest {
  query?: string;
  handle?: string;
  page?: number;
}

/** Answers a call to `context_recall`. Throws a message for the model if the request is wrong. */
export function recall(
  workspace: Workspace,
  request: RecallRequest,
  pageTokens: number,
  likeness?: LikenessOf<HistoryDocument>,
): Page {
  const { branch } = workspace;
  const [query, page] = [request.query?.trim() ?? "", request.page || 1];
  const handle = request.handle?.trim() ?? "";
  if (handle) return pageOf(originalsAt(branch, positionsOf(branch, handle)), page, pageTokens);
  if (!query) throw new Error("Give `query` to search, or `handle` to read a message.");
  const hits = searchHistory(branch, checkedQuery(query), likeness);
  const passages = [...latestText(workspace, query), ...hits.toSpliced(1, 0, ...linesHolding(workspace, query))];
  if (passages.length > 0) return pageOf(passages, page, pageTokens);
  return [{ type: "text", text: "Nothing in this session's history matches. Try other or fewer words." }];
}
