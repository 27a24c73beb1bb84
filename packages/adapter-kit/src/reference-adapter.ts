/** `plimsoll/reference-adapter`. */

export { llamaCpp } from "./reference/llama-cpp.ts";
export { openAiCompatible } from "./reference/openai-compatible.ts";
export {
  type Answer,
  type ModelChoice,
  ReferenceAdapter,
  type ReferenceAdapterOptions,
} from "./reference/reference-adapter.ts";
export { type Completion, type Sending, type Transport, TransportError } from "./reference/transport.ts";
