/** A Pi extension whose tools run nothing, and answer each call with its recorded result. */

import { readFileSync } from "node:fs";
import {
  createBashToolDefinition,
  createEditToolDefinition,
  createReadToolDefinition,
  createWriteToolDefinition,
  type ExtensionAPI,
  type ToolDefinition,
} from "@earendil-works/pi-coding-agent";

export interface RecordedResult {
  toolCallId: string;
  toolName: string;
  text: string;
  isError: boolean;
}

const PIS_OWN = [
  createReadToolDefinition,
  createBashToolDefinition,
  createEditToolDefinition,
  createWriteToolDefinition,
];

export default function recordedTools(pi: ExtensionAPI): void {
  const recorded: RecordedResult[] = JSON.parse(readFileSync(process.env.RECORDED_RESULTS ?? "", "utf8"));
  const results = new Map(recorded.map((result) => [result.toolCallId, result]));
  const execute: ToolDefinition["execute"] = async (id) => {
    const { text = "Operation aborted", isError = true } = results.get(id) ?? {};
    if (isError) throw new Error(text);
    return { content: [{ type: "text", text }], details: undefined };
  };
  const definitions = new Map(PIS_OWN.map((create) => create(process.cwd())).map((tool) => [tool.name, tool]));
  for (const name of new Set([...definitions.keys(), ...recorded.map(({ toolName }) => toolName)])) {
    const bare = { name, label: name, description: name, parameters: { type: "object", properties: {} } };
    pi.registerTool({ ...(definitions.get(name) ?? bare), execute } as ToolDefinition);
  }
}
