import {
  type Block,
  type Completion,
  contentBlocks,
  type Dialect,
  namedEvent,
  type SentMessage,
  type Wire,
} from "./provider-dialect.ts";

function readPart(part: Wire): Block[] {
  if (part.type === "thinking") return [{ type: "thinking", text: part.thinking, signature: part.signature }];
  if (part.type === "tool_use") return [{ type: "toolCall", id: part.id, name: part.name, arguments: part.input }];
  return part.type === "tool_result" ? [] : contentBlocks([part]);
}

function readMessage({ role, content }: Wire): SentMessage[] {
  if (typeof content === "string") return [{ role, blocks: contentBlocks(content) }];
  const results = content
    .filter((part: Wire) => part.type === "tool_result")
    .map((part: Wire) => ({ role: "tool", blocks: contentBlocks(part.content), callId: part.tool_use_id }));
  const blocks = content.flatMap(readPart);
  return blocks.length > 0 ? [...results, { role, blocks }] : results;
}

/** The empty block that opens, then the deltas that fill it. */
function startAndDeltas(block: Completion["blocks"][number]): object[] {
  switch (block.type) {
    case "text":
      return [
        { type: "text", text: "" },
        { type: "text_delta", text: block.text },
      ];
    case "thinking":
      return [
        { type: "thinking", thinking: "" },
        { type: "thinking_delta", thinking: block.text },
        { type: "signature_delta", signature: block.signature },
      ];
    case "toolCall":
      return [
        { type: "tool_use", id: block.id, name: block.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(block.arguments) },
      ];
  }
}

export const anthropicMessages: Dialect = {
  api: "anthropic-messages",
  path: "/v1/messages",

  read: (body) => ({
    tools: (body.tools ?? []).map((tool: Wire) => ({
      name: tool.name,
      description: tool.description,
      parameters: tool.input_schema,
    })),
    messages: [...(body.system ? [{ role: "system", content: body.system }] : []), ...body.messages].flatMap(
      readMessage,
    ),
    maxOutputTokens: body.max_tokens,
  }),

  stream({ id, model, blocks, usage, cutShort }) {
    const counts = {
      input_tokens: usage.input,
      cache_read_input_tokens: usage.cacheRead,
      cache_creation_input_tokens: usage.cacheWrite,
      output_tokens: 0,
    };
    const natural = blocks.some((block) => block.type === "toolCall") ? "tool_use" : "end_turn";
    return [
      {
        type: "message_start",
        message: { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage: counts },
      },
      ...blocks.flatMap((block, index) => {
        const [content_block, ...deltas] = startAndDeltas(block);
        return [
          { type: "content_block_start", index, content_block },
          ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
          { type: "content_block_stop", index },
        ];
      }),
      {
        type: "message_delta",
        delta: { stop_reason: cutShort ? "max_tokens" : natural },
        usage: { output_tokens: usage.output },
      },
      { type: "message_stop" },
    ].map(namedEvent);
  },

  overflow: (tokens, window) => `prompt is too long: ${tokens} tokens > ${window} maximum`,
};
