/** Every value in a call's arguments by its name, such as `edits.0.oldText`. Text is as it was meant, not as JSON. */
export function argumentValues(value: unknown, name = ""): [name: string, text: string][] {
  if (typeof value !== "object" || value === null) return [[name, String(value)]];
  return Object.entries(value).flatMap(([key, inner]) => argumentValues(inner, name ? `${name}.${key}` : key));
}

/** The same as one text, to read and to search. */
export function argumentsText(values: Record<string, unknown>): string {
  return argumentValues(values)
    .map(([name, text]) => `${name}:${text.includes("\n") ? "\n" : " "}${text}`)
    .join("\n");
}
