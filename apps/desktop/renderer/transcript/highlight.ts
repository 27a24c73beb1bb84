import { common, createLowlight } from "lowlight";

/** Some grammars take quadratic time in a line's length, so minified and huge text stays plain. */
const MAX_CHARACTERS = 40_000;
const MAX_LINE_LENGTH = 400;

const lowlight = createLowlight(common);
lowlight.registerAlias({ bash: ["zsh"], json: ["jsonl", "json5"], xml: ["vue", "svelte"] });

/** The name to highlight a file by: its extension, or its whole name as for `Makefile`. */
export function languageOfPath(path: string): string {
  return path.split(/[./\\]/).at(-1) ?? "";
}

/** Null where the code should be shown plain. The language is never guessed. */
export function highlight(code: string, language: string): ReturnType<typeof lowlight.highlight> | null {
  if (!lowlight.registered(language) || code.length > MAX_CHARACTERS) return null;
  if (code.split("\n").some((line) => line.length > MAX_LINE_LENGTH)) return null;
  return lowlight.highlight(language, code);
}
