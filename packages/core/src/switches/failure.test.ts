import { describe, expect, it } from "vitest";
import { causeOfError, failureOf } from "./failure.ts";

describe("the cause of a provider's error", () => {
  it.each([
    ["signature", "400 messages.1.content.0: Invalid `signature` in `thinking` block"],
    ["signature", "400 Function call is missing a thought_signature in functionCall parts."],
    ["signature", "Unable to submit request because Thought signature is not valid."],
    ["signature", "Item 'fc_1' of type 'function_call' was provided without its required 'reasoning' item: 'rs_1'."],
    ["toolIds", "messages.1.content.2.tool_use.id: String should match pattern '^[a-zA-Z0-9_-]+$'"],
    ["toolIds", "Tool call id was call_1 but must be a-z, A-Z, 0-9, with a length of 9."],
    ["toolPairs", "400 messages.236: `tool_use` ids were found without `tool_result` blocks immediately after"],
    ["images", "404 No endpoints found that support image input"],
    ["images", "Invalid content type. image_url is only supported by certain models."],
    ["outputLimit", "400 `max_tokens` must be greater than `thinking.budget_tokens`."],
    ["auth", "No API key for provider: openai"],
    ["auth", "openai API error (401): no"],
    ["quota", '429 {"code":"insufficient_quota"}'],
    ["rateLimit", "Throttling error: Too many tokens, please wait before trying again."],
    ["unknownModel", '404 model "qwen3:8b" not found, try pulling it first'],
    ["unsupported", "400 gemma3 does not support tools"],
    ["unreachable", "Connection error."],
    ["unreachable", "terminated"],
    ["provider", '503: {"message":"overloaded"}'],
    ["overflow", "500 upstream said: prompt is too long: 401429 tokens > 200000 maximum"],
    ["unknown", "400 messages.429.content.500: something new"],
    ["unknown", ""],
  ])("is %s for %s", (cause, message) => {
    expect(causeOfError(message)).toBe(cause);
  });
});

describe("a call with no error", () => {
  const ended = (input, output, hitLimit) =>
    failureOf({ outcome: "complete", hitLimit, usage: { input, output, cacheRead: 0, cacheWrite: 0 } }, 32_000);

  it("failed if its reply was stopped at once", () => {
    expect(ended(5000, 1, true)).toBe("outputLimit");
    expect(ended(5000, 16, true)).toBe("outputLimit");
    expect(ended(32_000, 0, true)).toBe("truncated");
  });

  it("did not fail for being short, or for using a real limit", () => {
    expect(ended(5000, 1, false)).toBeUndefined();
    expect(ended(5000, 4096, true)).toBeUndefined();
  });
});
