/** The package's root: the engine, for a loop that keeps its own history. */

export type {
  Capability,
  CapabilityDeclaration,
  CapabilityDeclarations,
  CapabilityId,
} from "@plimsoll/core/adapter/capabilities";
export { negotiateCapabilities, supported } from "@plimsoll/core/adapter/capabilities";
export type {
  CallFailure,
  CallResult,
  CompletingAdapter,
  HistorySnapshot,
  RuntimeAdapter,
} from "@plimsoll/core/adapter/contract";
export type {
  AssistantMessage,
  ImageBlock,
  Message,
  NoteMessage,
  SystemMessage,
  TextBlock,
  ThinkingBlock,
  ToolCallBlock,
  ToolDefinition,
  ToolResultMessage,
  Usage,
  UserMessage,
} from "@plimsoll/core/history/message";
export type { LocalKvAnswer, LocalKvDecision, LocalKvIdentity, LocalKvPort } from "@plimsoll/core/local-kv/port";
export type { Model, Prices } from "@plimsoll/core/models/model";
export {
  ContextEngine,
  type ContextEngineOptions,
  type PreparedCall,
  type RunTool,
  type ToolOutcome,
} from "./library/context-engine.ts";
export type { PlannedRequest, RequestMessage } from "./library/planned-request.ts";
