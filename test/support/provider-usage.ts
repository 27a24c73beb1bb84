import { createHash } from "node:crypto";
import { type Api, type Prompt, type SentMessage, textOf, type Usage } from "./provider-dialect.ts";

export type CountTokens = (text: string) => number;

const MESSAGE_TOKENS = 4;
const TOOL_CALL_TOKENS = 20;
const IMAGE_TOKENS = 800;
const SMALLEST_CACHED_PROMPT = 1024;
const OPENAI_CACHE_STEP = 128;

/** Like a real tokenizer, it is not linear in characters: code and numbers cost more than prose. */
export const countTokens: CountTokens = (text) =>
  text.match(/ ?[A-Z]?[a-z]{1,8}| ?[A-Z]{1,4}|\d{1,3}| ?[!-/:-@[-`{-~]{1,2}|\s{1,8}|./gsu)?.length ?? 0;

export function messageTokens(message: SentMessage, count: CountTokens): number {
  const blocksOf = (type: string) => message.blocks.filter((block) => block.type === type).length;
  const framing = MESSAGE_TOKENS + blocksOf("toolCall") * TOOL_CALL_TOKENS + blocksOf("image") * IMAGE_TOKENS;
  return framing + count(textOf(message));
}

/** A hash and a size for the tools, then for the prompt up to and including each message. */
export function prefixesOf(model: string, prompt: Prompt, count: CountTokens) {
  const tools = JSON.stringify(prompt.tools);
  const hash = createHash("sha256").update(model).update(tools);
  let tokens = count(tools);
  const prefix = () => ({ key: hash.copy().digest("base64"), tokens });
  const prefixes = [prefix()];
  for (const message of prompt.messages) {
    hash.update(JSON.stringify(message));
    tokens += messageTokens(message, count);
    prefixes.push(prefix());
  }
  return prefixes;
}

/**
 * OpenAI's dialects reuse any run of leading messages, and writing is free. Anthropic's reuses only what ended at one of
 * Pi's breakpoints (the tools, the system prompt, a whole request), and reports the rest as written.
 */
export function chargePrompt(
  cache: Set<string>,
  api: Api,
  prefixes: ReturnType<typeof prefixesOf>,
): Omit<Usage, "output"> {
  const total = prefixes.at(-1)?.tokens ?? 0;
  const hit = prefixes.findLast(({ key }) => cache.has(key))?.tokens ?? 0;
  const atBreakpoints = api === "anthropic-messages";
  for (const { key, tokens } of atBreakpoints ? [...prefixes.slice(0, 2), ...prefixes.slice(-1)] : prefixes) {
    if (tokens >= SMALLEST_CACHED_PROMPT) cache.add(key);
  }
  if (atBreakpoints && total >= SMALLEST_CACHED_PROMPT) return { input: 0, cacheRead: hit, cacheWrite: total - hit };
  const cacheRead = hit - (hit % OPENAI_CACHE_STEP);
  return { input: total - cacheRead, cacheRead, cacheWrite: 0 };
}
