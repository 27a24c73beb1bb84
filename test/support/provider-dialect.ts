export type Api = "openai-completions" | "openai-responses" | "anthropic-messages";

export interface ToolCall {
  id: string;
  name: string;
  arguments: Record<string, unknown>;
}

export type Block =
  | { type: "text"; text: string }
  | { type: "thinking"; text: string; signature?: string }
  | { type: "image"; data: string }
  | ({ type: "toolCall" } & ToolCall);

/** A tool's result is always a message of its own, with `callId`, whichever way its dialect packs it. */
export interface SentMessage {
  role: "system" | "user" | "assistant" | "tool";
  blocks: Block[];
  callId?: string;
}

export interface Prompt {
  tools: { name: string; description?: string; parameters: unknown }[];
  /** The system prompt comes first. */
  messages: SentMessage[];
  maxOutputTokens?: number;
}

export interface Usage {
  /** Excludes cached tokens, as Pi's does. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export interface Completion {
  /** Unique to the request. */
  id: string;
  model: string;
  blocks: Exclude<Block, { type: "image" }>[];
  usage: Usage;
  cutShort: boolean;
  /** The stored response that it continues. */
  previousId?: string;
}

// biome-ignore lint/suspicious/noExplicitAny: tests reach into three providers' request formats, which are not ours to type
export type Wire = any;

export interface Dialect {
  api: Api;
  path: string;
  read(body: Wire): Prompt;
  /** The server-sent events of a whole response. */
  stream(completion: Completion): string[];
  /** In the words by which Pi recognises an overflow. */
  overflow(tokens: number, window: number): string;
}

export const promptSize = (usage: Usage) => usage.input + usage.cacheRead + usage.cacheWrite;

export const namedEvent = (event: { type: string; [field: string]: unknown }) =>
  `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`;

/** Content is a string or a list of parts in every dialect. */
export function contentBlocks(content: Wire): Block[] {
  if (typeof content === "string") return content ? [{ type: "text", text: content }] : [];
  return (content ?? []).map((part: Wire): Block => {
    const image = part.source?.data ?? part.image_url?.url ?? part.image_url;
    if (image) return { type: "image", data: image.replace(/^data:[^,]*,/, "") };
    return { type: "text", text: part.text ?? JSON.stringify(part) };
  });
}

/** What a model would read in these messages, without JSON's escapes. */
export function textOf(...messages: SentMessage[]): string {
  const strings = (value: unknown): string[] =>
    value && typeof value === "object" ? Object.values(value).flatMap(strings) : [String(value)];
  return messages
    .flatMap(({ blocks }) => blocks)
    .flatMap((block) => {
      if (block.type === "image") return [];
      return block.type === "toolCall" ? [block.name, ...strings(block.arguments)] : [block.text];
    })
    .join("\n");
}
