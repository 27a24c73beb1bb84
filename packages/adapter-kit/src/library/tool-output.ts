import type { ImageBlock, TextBlock } from "@plimsoll/core/history/message";

/** Whatever a tool returned, as a result's content. The tool has run by now, so no value is a reason to lose that. */
export function contentOfOutput(output: unknown): (TextBlock | ImageBlock)[] {
  if (Array.isArray(output) && output.length > 0 && output.every(isBlock)) return output;
  return [{ type: "text", text: textOfOutput(output) }];
}

function textOfOutput(output: unknown): string {
  if (typeof output === "string") return output;
  // As JSON, bytes would be numbers, in which the filter could find no secret.
  if (output instanceof Uint8Array) return new TextDecoder().decode(output);
  return JSON.stringify(output) ?? "(no output)";
}

function isBlock(value: Partial<Record<string, unknown>> | null | undefined): boolean {
  if (value?.type === "text") return typeof value.text === "string";
  return value?.type === "image" && typeof value.data === "string" && typeof value.mimeType === "string";
}
