/** Session content, made safe in size and kind for a screen. */

import type { ImageBlock } from "@plimsoll/core/history/message";
import type { ContentPart, Excerpt } from "../api/transcript-views.ts";

/** Twice the most that Pi's own tools return. */
const MAX_CHARACTERS = 100_000;
const MAX_IMAGE_CHARACTERS = 16 * 1024 * 1024;
/** No SVG: it can hold scripts and remote references. */
const RASTER_TYPES = new Set(["image/png", "image/jpeg", "image/gif", "image/webp"]);

export function excerptOf(whole: string): Excerpt {
  if (whole.length <= MAX_CHARACTERS) return { text: whole, omittedCharacters: 0 };
  const text = whole.slice(0, MAX_CHARACTERS).replace(/\p{Cs}$/u, "");
  return { text, omittedCharacters: whole.length - text.length };
}

export function jsonExcerptOf(value: unknown): Excerpt {
  return excerptOf(JSON.stringify(value, null, 2) ?? "");
}

export function dataPart(heading: string, value: unknown): ContentPart {
  return { type: "data", heading, ...(typeof value === "string" ? excerptOf(value) : jsonExcerptOf(value)) };
}

export function imagePart({ data, mimeType }: ImageBlock): ContentPart {
  const type = mimeType.toLowerCase().replace("/jpg", "/jpeg");
  if (!RASTER_TYPES.has(type)) return dataPart("Image not shown", `Its type is ${mimeType.slice(0, 100)}.`);
  if (data.length > MAX_IMAGE_CHARACTERS) return dataPart("Image not shown", "It is over 12 MB.");
  if (!data || /[^A-Za-z0-9+/=\r\n]/.test(data)) return dataPart("Image not shown", "Its data is not base64.");
  return { type: "image", dataUrl: `data:${type};base64,${data}` };
}
