import type { ToolDefinition } from "../history/message.ts";

export const RECALL_TOOL: ToolDefinition = {
  name: "context_recall",
  description:
    "Get back earlier parts of this session that were folded away. Give `query` to search the original messages and tool results, or `handle` to read one.",
  parameters: {
    type: "object",
    properties: {
      query: { type: "string", description: "Words, a path or an identifier" },
      handle: { type: "string", description: "Such as #12 or #12-15" },
      page: { type: "integer", description: "From 1" },
    },
  },
};

export const ARTIFACT_TOOL: ToolDefinition = {
  name: "context_artifact_search",
  description: "Find the lines that hold some literal text, ignoring case, in one large earlier tool result.",
  parameters: {
    type: "object",
    properties: {
      artifactId: { type: "string", description: "The result's handle, such as #12" },
      query: { type: "string" },
      maxMatches: { type: "integer" },
    },
    required: ["artifactId", "query"],
  },
};

const LONGEST_QUERY = 1000;

export function checkedQuery(query: string): string {
  if (query.length > LONGEST_QUERY) throw new Error(`A query has at most ${LONGEST_QUERY} characters.`);
  return query;
}

/** A request declares these only from its first fold on, so a short session pays nothing for them. */
export function isRecallTool(name: string): boolean {
  return name === RECALL_TOOL.name || name === ARTIFACT_TOOL.name;
}
