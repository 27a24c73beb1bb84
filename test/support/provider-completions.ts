import {
  type Block,
  contentBlocks,
  type Dialect,
  promptSize,
  type SentMessage,
  type Wire,
} from "./provider-dialect.ts";

function readMessage(message: Wire): SentMessage {
  const blocks: Block[] = contentBlocks(message.content);
  if (message.reasoning_content) blocks.unshift({ type: "thinking", text: message.reasoning_content });
  for (const { id, function: called } of message.tool_calls ?? []) {
    blocks.push({ type: "toolCall", id, name: called.name, arguments: JSON.parse(called.arguments) });
  }
  if (message.role === "tool") return { role: "tool", blocks, callId: message.tool_call_id };
  return { role: message.role === "developer" ? "system" : message.role, blocks };
}

export const chatCompletions: Dialect = {
  api: "openai-completions",
  path: "/v1/chat/completions",

  read: (body) => ({
    tools: (body.tools ?? []).map((tool: Wire) => tool.function),
    messages: body.messages.map(readMessage),
    maxOutputTokens: body.max_completion_tokens ?? body.max_tokens,
  }),

  stream({ id, model, blocks, usage, cutShort }) {
    let calls = 0;
    const deltas = blocks.map((block) => {
      if (block.type === "text") return { content: block.text };
      if (block.type === "thinking") return { reasoning_content: block.text };
      const called = { name: block.name, arguments: JSON.stringify(block.arguments) };
      return { tool_calls: [{ index: calls++, id: block.id, type: "function", function: called }] };
    });
    const natural = calls > 0 ? "tool_calls" : "stop";
    const chunks = [
      ...[{ role: "assistant" }, ...deltas].map((delta) => ({ choices: [{ index: 0, delta }] })),
      { choices: [{ index: 0, delta: {}, finish_reason: cutShort ? "length" : natural }] },
      {
        choices: [],
        usage: {
          prompt_tokens: promptSize(usage),
          prompt_tokens_details: { cached_tokens: usage.cacheRead },
          completion_tokens: usage.output,
        },
      },
    ];
    const head = { id: `chatcmpl-${id}`, object: "chat.completion.chunk", model };
    return [...chunks.map((chunk) => `data: ${JSON.stringify({ ...head, ...chunk })}\n\n`), "data: [DONE]\n\n"];
  },

  overflow: (tokens, window) =>
    `This model's maximum context length is ${window} tokens. However, your messages resulted in ${tokens} tokens.`,
};
