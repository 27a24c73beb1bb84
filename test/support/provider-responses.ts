import {
  type Completion,
  contentBlocks,
  type Dialect,
  namedEvent,
  promptSize,
  type SentMessage,
  type Wire,
} from "./provider-dialect.ts";

function readItem(item: Wire): SentMessage {
  switch (item.type) {
    case "reasoning": {
      const text = item.summary.map((part: Wire) => part.text).join("\n\n");
      return { role: "assistant", blocks: [{ type: "thinking", text, signature: item.encrypted_content }] };
    }
    case "function_call":
      return {
        role: "assistant",
        blocks: [{ type: "toolCall", id: item.call_id, name: item.name, arguments: JSON.parse(item.arguments) }],
      };
    case "function_call_output":
      return { role: "tool", blocks: contentBlocks(item.output), callId: item.call_id };
    default:
      return { role: item.role === "developer" ? "system" : item.role, blocks: contentBlocks(item.content) };
  }
}

function outputItem(block: Completion["blocks"][number], id: string) {
  switch (block.type) {
    case "thinking": {
      const summary = [{ type: "summary_text", text: block.text }];
      return { type: "reasoning", id: `rs_${id}`, summary, encrypted_content: block.signature };
    }
    case "text": {
      const content = [{ type: "output_text", text: block.text, annotations: [] }];
      return { type: "message", id: `msg_${id}`, role: "assistant", status: "completed", content };
    }
    case "toolCall": {
      const { name, id: call_id } = block;
      return { type: "function_call", id: `fc_${id}`, call_id, name, arguments: JSON.stringify(block.arguments) };
    }
  }
}

export const outputOf = ({ id, blocks }: Completion) =>
  blocks.map((block, index) => outputItem(block, `${id}${index}`));

export const openAiResponses: Dialect = {
  api: "openai-responses",
  path: "/v1/responses",

  read(body) {
    const messages: SentMessage[] = [];
    if (body.instructions) messages.push({ role: "system", blocks: contentBlocks(body.instructions) });
    for (const message of body.input.map(readItem)) {
      const last = messages.at(-1);
      // One reply is replayed as a run of items.
      if (message.role === "assistant" && last?.role === "assistant") last.blocks.push(...message.blocks);
      else messages.push(message);
    }
    return { tools: body.tools ?? [], messages, maxOutputTokens: body.max_output_tokens };
  },

  stream(completion) {
    const { id, model, usage, cutShort, previousId } = completion;
    const output = outputOf(completion);
    const response = { id: `resp_${id}`, object: "response", model, previous_response_id: previousId ?? null };
    const status = cutShort ? "incomplete" : "completed";
    return [
      { type: "response.created", response: { ...response, status: "in_progress", output: [] } },
      ...output.flatMap((item, output_index) => [
        { type: "response.output_item.added", output_index, item: { ...item, arguments: "", content: [] } },
        { type: "response.output_item.done", output_index, item },
      ]),
      {
        type: `response.${status}`,
        response: {
          ...response,
          status,
          output,
          incomplete_details: cutShort ? { reason: "max_output_tokens" } : null,
          usage: {
            input_tokens: promptSize(usage),
            input_tokens_details: { cached_tokens: usage.cacheRead },
            output_tokens: usage.output,
            total_tokens: promptSize(usage) + usage.output,
          },
        },
      },
    ].map(namedEvent);
  },

  overflow: () => "Your input exceeds the context window of this model.",
};
