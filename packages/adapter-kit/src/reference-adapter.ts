/** `plimsoll/reference-adapter`. */

export { type LlamaCppOptions, llamaCpp } from "./reference/llama-cpp.ts";
export type { ModelChoice } from "./reference/model-choice.ts";
export type { NewMessage } from "./reference/new-message.ts";
export { openAiCompatible, type ServerOptions } from "./reference/openai-compatible.ts";
export { type Answer, ReferenceAdapter, type ReferenceAdapterOptions } from "./reference/reference-adapter.ts";
export { type Completion, type SendOptions, type Transport, TransportError } from "./reference/transport.ts";
