import type { Shape } from "./shape.ts";

const MAX_SHOWN_CHARS = 60;

/** What a setting takes, as it reads after "must be". */
export function expectation(shape: Shape): string {
  switch (shape.kind) {
    case "boolean":
      return "true or false";
    case "choice":
      return `one of ${shape.options.join(", ")}`;
    case "number":
      return `${shape.whole ? "a whole number" : "a number"}${range(shape.min, shape.max)}`;
    case "text":
      return "text";
    case "list":
      return `a list, each item ${expectation(shape.item)}`;
    case "map":
      return `an object, each value ${expectation(shape.value)}`;
    case "group":
      return "an object";
  }
}

/** A value or a name from a file, short and on one line, for a message. */
export function quoted(value: unknown): string {
  const text = JSON.stringify(value) ?? "nothing";
  return text.length > MAX_SHOWN_CHARS ? `${text.slice(0, MAX_SHOWN_CHARS)}…` : text;
}

function range(min: number | null, max: number | null): string {
  if (min === null) return max === null ? "" : ` up to ${max}`;
  return max === null ? ` from ${min} up` : ` from ${min} to ${max}`;
}
