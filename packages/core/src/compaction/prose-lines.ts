export interface TextLine {
  /** Without its line ending. */
  text: string;
  start: number;
  /** `fence` is a line that opens or closes a fenced block, and `fenced` one inside it. */
  kind: "prose" | "fence" | "fenced";
}

/** The lines of a Markdown text, with fenced blocks told from the rest. */
export function* linesOf(markdown: string): Generator<TextLine> {
  let open = "";
  let start = 0;
  for (const line of markdown.split("\n")) {
    const text = line.endsWith("\r") ? line.slice(0, -1) : line;
    const [, run = "", rest = ""] = /^\s*(`{3,}(?=[^`]*$)|~{3,})(.*)$/.exec(text) ?? [];
    const isFence = run !== "" && (open === "" || (run.startsWith(open) && rest.trim() === ""));
    yield { text, start, kind: isFence ? "fence" : open ? "fenced" : "prose" };
    if (isFence) open = open ? "" : run;
    start += line.length + 1;
  }
}
