import type { ImageBlock, TextBlock } from "@plimsoll/core/history/message";

/** Whatever a tool returned, as a result's content. The tool has run by now, so no value is a reason to lose that. */
export function contentOfOutput(output: unknown): (TextBlock | ImageBlock)[] {
  if (Array.isArray(output) && output.length > 0 && output.every(isBlock)) return output;
  return [{ type: "text", text: textOfOutput(output) }];
}

function textOfOutput(output: unknown): string {
  const value = readable(output);
  if (typeof value === "string") return value;
  // A value's own `toJSON` has run before a replacer sees it, so the original is taken from its holder.
  const json = JSON.stringify(value, function (this: Record<string, unknown>, key, converted) {
    const original = this[key];
    return original instanceof Uint8Array ? readable(original) : readable(converted);
  });
  return json ?? "(no output)";
}

/** As JSON, bytes would be numbers, in which the filter could find no secret. The others would be `{}`, or throw. */
function readable(value: unknown): unknown {
  if (value instanceof Uint8Array || value instanceof ArrayBuffer) return new TextDecoder().decode(value);
  if (value instanceof Map || value instanceof Set) return [...value];
  return typeof value === "bigint" || value instanceof Error ? String(value) : value;
}

function isBlock(value: Partial<Record<string, unknown>> | null | undefined): boolean {
  if (value?.type === "text") return typeof value.text === "string";
  return value?.type === "image" && typeof value.data === "string" && typeof value.mimeType === "string";
}
