import { HEADINGS, type Heading, type Point } from "./points.ts";
import { linesOf } from "./prose-lines.ts";
import { quotedValues, type SourceCheck } from "./quoted-values.ts";

/** These sections are filled from the records, whatever a model says. */
export const RECORDED: readonly Heading[] = ["Files Read", "Files Modified", "Commands / Tests"];

/** Other names for the sections. Most are those of Pi's own summaries. */
const OTHER_NAMES: Record<string, Heading> = {
  goal: "Objective",
  "original request": "Objective",
  constraints: "User Constraints",
  "constraints preferences": "User Constraints",
  decisions: "Durable Decisions",
  "key decisions": "Durable Decisions",
  progress: "Completed Work",
  done: "Completed Work",
  "in progress": "Current State",
  "critical context": "Current State",
  blocked: "Errors / Risks",
  errors: "Errors / Risks",
  "next steps": "Next Actions",
};

const BY_NAME = new Map([...Object.entries(OTHER_NAMES), ...HEADINGS.map((name) => [nameOf(name), name] as const)]);

const LONGEST_POINT = 700;
const NOT_SUMMARY = /<(think|read-files|modified-files)>.*?(?:<\/\1>|$)|<\/?summary>/gs;
/** Some models put their whole reply in a fence. */
const WRAPPING_FENCE = /^`{3,}\w*\r?\n(.*?)(?:\n`{3,})?$/s;
const MARKER = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;

function nameOf(title: string): string {
  return (title.toLowerCase().match(/\p{L}+/gu) ?? []).filter((word) => word !== "and").join(" ");
}

/**
 * Reads whatever a model wrote as points under our headings. Text before the first heading that is known goes under
 * `untitled`, and without that is taken for chatter.
 */
export function readPoints(written: string, untitled?: Heading): Point[] {
  const points: Point[] = [];
  let heading = untitled;
  for (const { text, kind } of linesOf(written.replace(NOT_SUMMARY, "").trim().replace(WRAPPING_FENCE, "$1"))) {
    const [, title = text, rest = ""] = /^([^:]*):(?:\*\*)?(.*)$/s.exec(text) ?? [];
    const named = kind === "prose" && !/^\s*[-*+•]\s/.test(text) ? BY_NAME.get(nameOf(title)) : undefined;
    heading = named ?? heading;
    const said = (named ? rest : text)
      .replace(MARKER, "")
      .replace(/[\r\u2028\u2029]/g, " ")
      .trim();
    const isOtherHeading = kind === "prose" && !named && /^#+ /.test(said);
    if (!heading || RECORDED.includes(heading) || kind === "fence" || isOtherHeading || saysNothing(said)) continue;
    const shown =
      said.length > LONGEST_POINT ? `${said.slice(0, LONGEST_POINT).replace(/[\uD800-\uDBFF]$/, "")}…` : said;
    // A fenced line is presented as exact too, so it is checked like any quoted value.
    points.push({ heading, text: kind === "fenced" && !shown.includes("`") ? `\`${shown}\`` : shown });
  }
  return points;
}

function saysNothing(text: string): boolean {
  return !/[\p{L}\p{N}]/u.test(text) || /^\W*(?:none|n\/a|not reported)[\s.)*_]*$/i.test(text);
}

/** Takes the quoting off each value that is not in the source, and says so beside it. */
export function withoutInventions(points: Point[], isInSource: SourceCheck): { points: Point[]; unquoted: number } {
  let unquoted = 0;
  const repaired = points.map(({ heading, text }) => {
    // With its bullet, as it will be read later: a line that starts with backticks would open a fence.
    let line = `- ${text}`;
    // One value at a time, as taking quotes away changes how the others pair up.
    for (;;) {
      const invented = quotedValues(line, isInSource).find(({ inSource }) => !inSource);
      if (!invented) return { heading, text: line.slice(2) };
      unquoted++;
      const bare = invented.value.replace(/[`"“”]/g, "");
      line = `${line.slice(0, invented.start)}${bare} (unverified)${line.slice(invented.end)}`;
    }
  });
  return { points: repaired, unquoted };
}
