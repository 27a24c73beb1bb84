import type { AssistantMessage, ToolDefinition, ToolResultMessage, UserMessage } from "@plimsoll/core/history/message";
import type { Model } from "@plimsoll/core/models/model";

export type RequestMessage = UserMessage | AssistantMessage | ToolResultMessage;

/** All that one call is to contain, planned and filtered. It shares objects with the history, so change nothing in it. */
export interface PlannedRequest {
  model: Model;
  system: string;
  tools: ToolDefinition[];
  /** Each tool call is followed by its result. */
  messages: RequestMessage[];
}
