import type { Settings } from "@plimsoll/core/config/schema";
import { sizeOf } from "@plimsoll/core/fold/fold";
import { Branch } from "@plimsoll/core/history/branch";
import type { ContentKind } from "@plimsoll/core/history/content-kind";
import { textOf } from "@plimsoll/core/history/message";
import { textOfRope } from "@plimsoll/core/history/quote";
import { type Occasion, occasionOf } from "@plimsoll/core/planner/additions";
import { sectionsIn } from "@plimsoll/core/planner/layout";
import { byRank } from "@plimsoll/core/retrieval/candidate";
import { type HistoryDocument, headingOf, historyIndexOf } from "@plimsoll/core/retrieval/history-index";
import { parseRequest, type Query } from "@plimsoll/core/retrieval/query";
import {
  foldedCandidates,
  isOutdated,
  type Judged,
  judge,
  VERDICTS,
  type Verdict,
} from "@plimsoll/core/retrieval/retrieved-history";
import { runsWith } from "@plimsoll/core/retrieval/terms";
import { isSemantic } from "@plimsoll/core/semantic/profile";
import { COLD_CALIBRATION } from "@plimsoll/core/tokens/calibration";
import { sum } from "@plimsoll/core/usage/apportion";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { Workspace } from "@plimsoll/core/working-set/workspace";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import type { QueryInput } from "../api/queries.ts";
import type { PlannedCall } from "../managed/planned-call.ts";
import { replayOf } from "../replay/session-replay.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";
import type { SessionTarget } from "../workers/session-queries.ts";
import type { CandidateView, RetrievalView } from "./retrieval-views.ts";

/** The planner never looks at unfolded or outdated text. This many matches of each are listed all the same. */
const PASSED_OVER = 4;

const KINDS: Record<HistoryDocument["kind"], ContentKind> = {
  user: "user",
  assistant: "assistant",
  arguments: "toolCall",
  result: "toolResult",
  note: "other",
};

/** What the planner would bring back at a call, were `text` the user's request. */
export async function retrievalView(
  analysis: SessionAnalysis,
  agentDir: string,
  { call, text, leafId, trial }: QueryInput<"retrieval">,
  env?: SessionTarget["env"],
): Promise<RetrievalView> {
  const cwd = analysis.session.read.header?.cwd ?? "";
  const recorded = trial ? undefined : analysis.call(call).plan;
  const replay = recorded ? undefined : replayOf(analysis, agentDir, trial ?? { leafId });
  const plan = recorded ?? (await replay?.analysisFor(call))?.call(call).plan;
  if (!plan) throw new RangeError(`Call ${call} has no plan.`);
  const saved = new SettingsFiles(agentDir, cwd || undefined).current().settings;
  const settings = replay?.settings ?? saved;

  const asked = plan.branch.messages.slice(0, plan.length).findLast(({ role }) => role === "user");
  // A trial's settings never choose where text is sent.
  const { likeness, ...hybrid } = isSemantic(saved)
    ? await (await import("../semantic/call-likeness.ts")).callLikeness(
        { analysis, call, agentDir, env, settings: saved, model: plan.simulated?.model },
        text?.trim() || (asked ? textOf(asked) : ""),
        text?.trim() ? undefined : asked?.id,
      )
    : {};

  const { occasion, retrievedAt } = beforeRetrieval(plan, workspaceAt(plan, cwd), settings);
  const { branch } = occasion.workspace;
  const request = branch.requestAt < 0 ? "" : textOf(branch.at(branch.requestAt));
  const query = parseRequest(text?.trim() || request);
  const ranked = (on: Occasion): CandidateView[] =>
    (query.isFiller ? [] : judgedMatches(on, query)).map((judged) => candidateView(judged, on, query, retrievedAt));

  const lexical = ranked(occasion);
  const candidates = likeness ? ranked({ ...occasion, likeness }) : lexical;
  return {
    call,
    headline: headlineOf(candidates, query, occasion),
    request,
    words: query.isFiller ? [] : [...query.terms.values()],
    literals: query.literals.flatMap(({ kind, text: literal }) => (kind === "whole" ? [] : literal)),
    plan: recorded ? "recorded" : "simulated",
    rankings: [{ name: "Lexical", candidates: lexical }, ...(likeness ? [{ name: "Hybrid", candidates }] : [])],
    ...hybrid,
  };
}

/** The history as it stood at the last call asked about. A later call on its branch only adds to it. */
let last: { of: Branch; workspace: Workspace } | undefined;

function workspaceAt({ branch, length }: PlannedCall, cwd: string): Workspace {
  if (last?.of !== branch || last.workspace.branch.length > length) {
    last = { of: branch, workspace: new Workspace(new Branch(), cwd) };
  }
  const { workspace } = last;
  for (const message of branch.messages.slice(workspace.branch.length, length)) workspace.branch.append(message);
  return workspace.catchUp();
}

/** The call without what was retrieved for its own request, which would otherwise count as being in the context. */
function beforeRetrieval(
  { layout, budget, estimatedTokens }: PlannedCall,
  workspace: Workspace,
  settings: Settings,
): { occasion: Occasion; retrievedAt: Set<number | undefined> } {
  const own = [...layout.additions]
    .flatMap(([at, parts]) => (at >= workspace.branch.requestAt ? parts : []))
    .flatMap(sectionsIn)
    .filter(({ kind }) => kind === "retrieved");
  const calibration = COLD_CALIBRATION;
  const sent = occasionOf({ workspace, layout, budget, settings, calibration, requestTokens: estimatedTokens });
  const shown = sent
    .shownTexts()
    .map((text) => own.reduce((rest, { rope }) => rest.replace(textOfRope(rope), ""), text));
  const requestTokens = estimatedTokens - sizeOf(own, sent.count);
  return {
    occasion: { ...sent, requestTokens, shownTexts: () => shown },
    retrievedAt: new Set(own.map(({ at }) => at)),
  };
}

function judgedMatches(occasion: Occasion, query: Query): Judged[] {
  const { workspace, layout, likeness } = occasion;
  const index = historyIndexOf(workspace.branch);
  const isFolded = ({ at }: HistoryDocument): boolean => at < (layout.fold?.tailFrom ?? 0);
  const passedOver = (verdict: Verdict, accepts: (item: HistoryDocument) => boolean): Judged[] =>
    judge(occasion, query, index.search(query, { limit: PASSED_OVER, accepts, likeness })).map((each) => ({
      ...each,
      verdict,
    }));
  return [
    ...judge(occasion, query, foldedCandidates(occasion, query)),
    ...passedOver("inContext", (item) => !isFolded(item) && item.at !== workspace.branch.requestAt),
    ...passedOver("outdated", (item) => isFolded(item) && isOutdated(workspace, item)),
  ].sort((a, b) => byRank(a.candidate, b.candidate));
}

function candidateView(
  { candidate: { item, document, score, signals }, excerpt, verdict }: Judged,
  { workspace: { branch }, count }: Occasion,
  query: Query,
  retrievedAt: Set<number | undefined>,
): CandidateView {
  const { section, text } = excerpt();
  return {
    document,
    entryId: branch.at(item.at).id,
    // The headings speak to the model.
    heading: textOfRope(headingOf(branch, item)).replace(/^(#\d+) You\b/, "$1 Assistant"),
    kind: KINDS[item.kind],
    excerpt: text,
    matches: [...runsWith(text, (term) => query.terms.has(term))].map(([start, end]) => [start, end]),
    score,
    signals,
    verdict,
    reason: VERDICTS[verdict],
    tokens: sizeOf([section], count),
    wasRetrieved: retrievedAt.has(item.at),
  };
}

function headlineOf(candidates: CandidateView[], query: Query, { layout, budget }: Occasion): string {
  if (query.isFiller) return "This names nothing to look for, so nothing would be brought back.";
  if (candidates.length === 0) return "Nothing before this call matches.";
  if (!layout.fold) return "Nothing is folded at this call, so every match is already in the context.";
  const chosen = candidates.filter(({ verdict }) => verdict === "chosen");
  if (chosen.length === 0)
    return "Nothing would be brought back: no match is both missing from the context and worth its tokens.";
  const tokens = whole(sum(chosen.map((candidate) => candidate.tokens)));
  return `${counted(chosen.length, "excerpt")} would be brought back, for about ${tokens} of the ${whole(budget.shares.retrieved)} tokens allowed.`;
}
