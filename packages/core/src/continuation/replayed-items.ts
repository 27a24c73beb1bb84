import { parseJson } from "../history/parse-json.ts";
import { isSameJson } from "../privacy/strings.ts";

/** One item of a request's `input` or a response's `output`, in OpenAI's Responses format. */
export type Item = Readonly<Record<string, unknown>>;

/**
 * Whether `replayed` says what the provider holds as `output`. A runtime rebuilds a reply from its own record, so the
 * two differ in form. An item of an unknown type never matches.
 */
export function isReplayOf(replayed: Item | undefined, output: Item): boolean {
  if (!replayed || replayed.type !== output.type) return false;
  const same = (...fields: string[]): boolean =>
    fields.every((field) => isSameJson(replayed[field] ?? null, output[field] ?? null));
  switch (output.type) {
    case "reasoning":
      // The id names the reasoning. Its encrypted form may come only in a later event.
      return same("id", "summary", "content");
    case "message": {
      const text = textOf(output);
      return same("id", "role", "phase") && text !== undefined && text === textOf(replayed);
    }
    case "function_call":
      return same("id", "call_id", "name", "namespace") && compact(replayed.arguments) === compact(output.arguments);
    case "custom_tool_call":
      return same("id", "call_id", "name", "namespace", "input");
    default:
      return false;
  }
}

/** Undefined unless the message is all plain text: a refusal is replayed as something that it was not. */
function textOf({ content }: Item): string | undefined {
  const isPlain = Array.isArray(content) && content.every((part: Item) => part.type === "output_text");
  return isPlain ? content.map((part: Item) => part.text).join("") : undefined;
}

/** Arguments are parsed and written again, which loses the model's spacing. */
function compact(json: unknown): unknown {
  return JSON.stringify(parseJson(String(json))) ?? json;
}
