import type { Shape } from "@plimsoll/core/config/shape";
import { formatCount } from "../format/numbers.ts";

/** `softLimitRatio` reads `Soft limit ratio`. */
export function titleOf(name: string): string {
  const words = name
    .replace(/\B[A-Z]/g, " $&")
    .toLowerCase()
    .replace(/\b(api|kv|url)\b/g, (initials) => initials.toUpperCase())
    .replace(/ ms$/, " (ms)");
  return words.charAt(0).toUpperCase() + words.slice(1);
}

export function valueText(value: unknown): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (typeof value === "number") return Number.isInteger(value) ? formatCount(value) : String(value);
  if (typeof value === "string") return value;
  if (Array.isArray(value)) return value.map(valueText).join(", ") || "none";
  const entries = Object.entries(value ?? {});
  return entries.map(([name, member]) => `${name}: ${valueText(member)}`).join("; ") || "none";
}

/** Commas count only between groups of three digits. Anything else goes as typed, to be refused with its cause. */
export function typedValue(shape: Shape, typed: string): unknown {
  const text = typed.trim();
  if (shape.kind !== "number") return text;
  if (shape.whole && /^[1-9]\d{0,2}(,\d{3})+$/.test(text)) return Number(text.replaceAll(",", ""));
  // In much of the world `28.000` is twenty-eight thousand, so it is not taken for 28.
  return (shape.whole ? /^-?\d+$/ : /^-?\d*\.?\d+$/).test(text) ? Number(text) : text;
}
