import { boundary } from "../fold/excerpt.ts";
import { HEADINGS, type Heading, type Point, RECORDED } from "./points.ts";
import { linesOf, type TextLine } from "./prose-lines.ts";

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
  risks: "Errors / Risks",
  "next steps": "Next Actions",
  "exact values": "Critical Exact Values",
};

const BY_NAME = new Map(
  [...Object.entries(OTHER_NAMES), ...HEADINGS.map((name) => [name, name] as const)].map(([name, heading]) => [
    nameOf(name),
    heading,
  ]),
);

const LONGEST_POINT = 700;
/** With fewer headings, and none that is known, a reply carries on the conversation. */
const LEAST_OWN_HEADINGS = 3;
/** Some servers leave the opening tag in the prompt. */
const THINKING = /^\s*<(think|thinking)>.*?(?:<\/\1>|$)|^.*?\n<\/think>/s;
const PI_TAGS = /^<(read-files|modified-files)>.*?<\/\1>|^<summary>|<\/summary>$/gms;
/** Some models put their whole reply in a fence, with or without a remark on either side. */
const WRAPPING_FENCE = /^(?:\p{L}[^\n]*\n+)?`{3,}\w*\n(?=\s*[#*])(?:(.*)\n`{3,}(?:\n.*)?|(.*))$/su;
/** A last line of prose, set apart from the list before it. */
const SIGN_OFF = /^(\s*[-*+•] .*)\n\n(?:-{3,}\n+)?\p{L}.*(?![\s\S])/mu;
const MARKER = /^\s*(?:[-*+•]|\d+[.)])\s+(?:\[[ x]\]\s+)?/;

/** A heading, and the lines under it. */
interface Block {
  heading: Heading | undefined;
  /** The writer's own title, where it is none of ours. */
  label: string;
  lines: TextLine[];
}

/**
 * Reads whatever a model wrote as points under our headings. Text before the first heading goes under `untitled`, and
 * without that is taken for chatter.
 */
export function readPoints(written: string, untitled?: Heading): Point[] {
  const reply = written.replaceAll("\r\n", "\n").replace(THINKING, "").replace(PI_TAGS, "").trim();
  const unwrapped = reply.replace(WRAPPING_FENCE, "$1$2");
  const blocks = blocksOf([...linesOf(untitled ? unwrapped : unwrapped.replace(SIGN_OFF, "$1"))], untitled);
  const isSummary = blocks.some(({ heading, label }) => heading && !label) || blocks.length > LEAST_OWN_HEADINGS;
  const place = ({ heading }: Block): number => HEADINGS.indexOf(heading as Heading);
  return (isSummary ? blocks.sort((a, b) => place(a) - place(b)) : []).flatMap(({ heading, label, lines }) =>
    !heading || RECORDED.includes(heading)
      ? []
      : itemsOf(lines).map((item) => ({ heading, text: clipped(label + item) })),
  );
}

function blocksOf(lines: TextLine[], untitled: Heading | undefined): Block[] {
  // Where headings are marked as such, "Errors: log them" is an item and not a heading.
  const isMarked = lines.some((line) => depthOf(line) > 0 && titleOf(line).heading);
  const blocks: Block[] = [{ heading: untitled, label: "", lines: [] }];
  let knownDepth = Number.POSITIVE_INFINITY;
  for (const line of lines) {
    const [depth, { heading, rest }] = [depthOf(line), titleOf(line)];
    if (heading && (depth > 0 || !isMarked)) {
      knownDepth = depth || knownDepth;
      blocks.push({ heading, label: "", lines: [{ ...line, text: rest.trim() }] });
    } else if (depth === 0) blocks.at(-1)?.lines.push(line);
    else if (depth <= knownDepth) {
      // Left under the heading before it, a model's idea could pass for the user's constraint.
      blocks.push({ heading: "Current State", label: `${oneLine(line.text.replace(/^\s*#+/, ""))}: `, lines: [] });
    }
  }
  return blocks;
}

function depthOf({ text, kind }: TextLine): number {
  return kind === "prose" ? (/^\s*(#+) +\S/.exec(text)?.[1]?.length ?? 0) : 0;
}

function titleOf({ text, kind }: TextLine): { heading: Heading | undefined; rest: string } {
  const [, title = text, rest = ""] = /^([^:：]*)[:：](?:\*\*)?(.*)$/s.exec(text) ?? [];
  const isItem = /^(?:\s+[-*+•]\s|[-*+•]\s(?!\*\*))/.test(text);
  return { heading: kind === "prose" && !isItem ? BY_NAME.get(nameOf(title)) : undefined, rest };
}

function nameOf(title: string): string {
  const words =
    title
      .toLowerCase()
      .replace(/\([^()]*\)/g, "")
      .match(/\p{L}+/gu) ?? [];
  return words.flatMap((word) => (word === "and" ? [] : word.replace(/s$/, ""))).join(" ");
}

/** An indented line joins the item above it, as points are kept or dropped one by one and it means little alone. */
function itemsOf(lines: readonly TextLine[]): string[] {
  const items: string[] = [];
  let openIndent = Number.POSITIVE_INFINITY;
  for (const { text, kind } of lines) {
    const said = oneLine(text.replace(MARKER, ""));
    if (kind === "fence" || saysNothing(said)) continue;
    // A fenced line is presented as exact too, so it is checked like any quoted value.
    const shown = kind === "fenced" && !said.includes("`") ? `\`${clipped(said, LONGEST_POINT / 2)}\`` : said;
    const [above = "", indent] = [items.at(-1), text.search(/\S/)];
    const isUnder = indent > openIndent;
    if (isUnder && above.length + shown.length + 2 <= LONGEST_POINT) {
      items[items.length - 1] += `${MARKER.test(text) && !/[:.;]\**$/.test(above) ? ";" : ""} ${shown}`;
      continue;
    }
    items.push(shown);
    if (!isUnder) openIndent = MARKER.test(text) && kind === "prose" ? indent : Number.POSITIVE_INFINITY;
  }
  return items;
}

function oneLine(text: string): string {
  return text.replace(/[\r\u2028\u2029]/g, " ").trim();
}

function clipped(text: string, characters = LONGEST_POINT): string {
  return text.length > characters ? `${text.slice(0, boundary(text, characters))}…` : text;
}

function saysNothing(text: string): boolean {
  const none = /^\W*(?:none(?: (?:yet|so far|\w+ed))?|n\/a|not reported)[\s.)*_]*$/i;
  return !/[\p{L}\p{N}]/u.test(text) || none.test(text);
}
