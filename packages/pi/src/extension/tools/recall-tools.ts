import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { budgetFor } from "@plimsoll/core/budget/budget";
import type { ToolDefinition, ToolResultMessage } from "@plimsoll/core/history/message";
import { type ArtifactRequest, artifactPosition, searchArtifact } from "@plimsoll/core/recall/artifact-search";
import { headingAt } from "@plimsoll/core/recall/originals";
import { type Page, pageTokensFor } from "@plimsoll/core/recall/pages";
import { type RecallRequest, recall } from "@plimsoll/core/recall/recall";
import { ARTIFACT_TOOL, RECALL_TOOL } from "@plimsoll/core/recall/tools";
import type { LiveSession } from "../live-session.ts";

/**
 * Registers the tools whose names are free. Pi exits if two extensions register one name while loading, so call this
 * only once a session has started. Calling it again follows a change of the settings.
 */
export function offerRecallTools(
  pi: ExtensionAPI,
  sessionOf: (context: ExtensionContext) => LiveSession,
  session: LiveSession,
): void {
  const { enabled, artifacts } = session.settings();
  if (!enabled) return;
  const taken = new Set(pi.getAllTools().map(({ name }) => name));
  const offer = <Request>(
    tool: ToolDefinition,
    label: string,
    answer: (session: LiveSession, request: Request) => Page | Promise<Page>,
  ): void => {
    if (taken.has(tool.name)) return;
    session.ownTools.add(tool.name);
    pi.registerTool({
      ...tool,
      label,
      // Plain JSON Schema, which Pi validates calls against as it does its own.
      parameters: tool.parameters as never,
      execute: async (_id, request, _signal, _onUpdate, context) => ({
        content: await answer(sessionOf(context), request as Request),
        details: undefined,
      }),
    });
  };
  offer(RECALL_TOOL, "Recall", answerRecall);
  if (artifacts.enabled) offer(ARTIFACT_TOOL, "Search an artifact", answerArtifactSearch);
}

function pageTokensOf(session: LiveSession): number {
  return pageTokensFor(budgetFor(session.adapter.currentModel(), session.settings()));
}

async function answerRecall(session: LiveSession, request: RecallRequest): Promise<Page> {
  const query = request.handle?.trim() ? "" : request.query?.trim();
  const likeness = query ? await session.semantics.likenessTo(query) : undefined;
  return recall(session.managed.planner.workspace(), request, pageTokensOf(session), likeness);
}

async function answerArtifactSearch(session: LiveSession, request: ArtifactRequest): Promise<Page> {
  const branch = session.managed.planner.branch();
  const at = artifactPosition(branch, request.artifactId);
  const { text, isPartial } = await session.upkeep.artifacts.read(branch.at(at) as ToolResultMessage);
  const heading = headingAt(branch, at) + (isPartial ? "\nOnly the end of this output, as you saw it, is kept." : "");
  const maxMatches = Math.max(0, request.maxMatches ?? 0) || session.settings().artifacts.maxSearchMatches;
  return searchArtifact({ heading, text }, { query: request.query, maxMatches }, pageTokensOf(session));
}
