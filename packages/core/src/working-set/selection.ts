import type { CountTokens } from "../fold/excerpt.ts";
import { type Quote, textOfRope } from "../history/quote.ts";
import { blockEntrants } from "../ranking/features.ts";
import type { Fragment, Line } from "./fragment.ts";
import type { KnownFile } from "./known-file.ts";
import type { Workspace } from "./workspace.ts";
import { isGuide, NEVER, noticedAt, type Remark, talkFrom, worthOf } from "./worth.ts";

/** Lines `[from, to)` of a fragment. */
export interface Excerpt {
  fragment: Fragment;
  from: number;
  to: number;
}

export interface ChosenText {
  file: KnownFile;
  /** The command that printed it, if it is no one file's text. */
  command?: Quote;
  excerpts: Excerpt[];
}

export interface Block extends Excerpt, Pick<Line, "editedAt" | "seenAt"> {
  text: ChosenText;
  sinceUsed: number;
  worth: number;
}

interface Choice {
  talk: Remark[];
  guides?: Set<KnownFile>;
  /** Whether the request already has a line. */
  isShown(line: Line): boolean;
  leastWorth: number;
}

/**
 * The least worth that a fold keeps: that of a whole file last read about 23 calls ago. Text is brought back only at
 * a higher one, so that what a fold has just dropped does not return at once. A ranker may reach lower.
 */
const LEAST_WORTH = { kept: 0.015, revived: 0.06, ranked: 0.005 };

/** A mention is weaker evidence than a read: it counts as one this many calls earlier, and fades twice as fast. */
const MENTION_HANDICAP = 8;

/** A guide counts as used this recently, which is enough to keep it through a turn of any length. */
const GUIDE_AGE = 4;

/** A block ends at the first blank line after the fewer lines, so that an excerpt tends to hold whole declarations. */
const BLOCK_LINES = { fewer: 16, most: 40 };

/** Tokens for a file's heading and an excerpt's fence, beside the path. */
const FRAMING_TOKENS = { file: 12, block: 4 };

/** Talk of a file counts for this many messages. */
const TALK_MESSAGES = 60;

/** Text that was last seen this many calls ago is not worth bringing back on a mention. */
const TOO_OLD_TO_REVIVE = Array.from({ length: NEVER }, (_, age) => worthOf(MENTION_HANDICAP, age, age)).findIndex(
  (worth) => worth < LEAST_WORTH.revived,
);

/** The text of `files` that a fold keeps, within `tokens`. Messages from `shownFrom` on are in the request as they are. */
export function workingSetOf(
  workspace: Workspace,
  files: readonly KnownFile[],
  shownFrom: number,
  tokens: number,
  count: CountTokens,
): ChosenText[] {
  const texts = [
    ...files.map((file) => ({ file, excerpts: [] })),
    ...[...workspace.printouts.values()].map(({ command, text }) => ({ file: text, command, excerpts: [] })),
  ];
  const talk = talkFrom(workspace, workspace.branch.length - TALK_MESSAGES);
  const [request] = talkFrom(workspace, workspace.branch.requestAt, workspace.branch.requestAt + 1);
  const guides = new Set(files.filter((file) => isGuide(file, workspace, request)));
  const isShown = (line: Line): boolean => line.seenAt >= shownFrom;
  const ranker = workspace.ranker();
  const leastWorth = ranker ? LEAST_WORTH.ranked : LEAST_WORTH.kept;
  const blocks = blocksWorthKeeping(workspace, texts, { talk, guides, isShown, leastWorth });
  const kept = fitting(
    blocks.filter(({ worth }) => worth >= LEAST_WORTH.kept),
    tokens,
    count,
  );
  if (!ranker) return byFile(kept.taken);

  const indexes = new Map(blocks.map((block, at) => [block, at]));
  const indexesOf = (some: Block[]): number[] => some.map((block) => indexes.get(block) as number);
  const blocksAt = (some: readonly number[]): Block[] => some.map((at) => blocks[at] as Block);
  const choice = ranker({
    kind: "block",
    branch: workspace.branch,
    shownFrom,
    entrants: blockEntrants(workspace, blocks, (block) => guides.has(block.text.file) && kept.taken.includes(block)),
    chosen: indexesOf(kept.taken),
    // It gets only what the static order spent, so it cannot win by showing more.
    take: (order) => indexesOf(fitting(blocksAt(order), kept.spent, count).taken),
  });
  return byFile(blocksAt(choice));
}

/**
 * The folded text of the files that the messages from `freshFrom` on have brought back into use. Adding it costs no
 * cache, which lets a fold keep only what is in use now.
 */
export function revivedText(
  workspace: Workspace,
  freshFrom: number,
  isShown: (line: Line) => boolean,
  tokens: number,
  count: CountTokens,
): ChosenText[] {
  const talk = talkFrom(workspace, freshFrom);
  const texts = workspace
    .filesSince(workspace.branch.stepAt(freshFrom) - TOO_OLD_TO_REVIVE)
    .filter((file) => Math.max(file.usedAt, noticedAt(file, talk)) >= freshFrom)
    .map((file) => ({ file, excerpts: [] }));
  const blocks = blocksWorthKeeping(workspace, texts, { talk, isShown, leastWorth: LEAST_WORTH.revived });
  return byFile(fitting(blocks, tokens, count).taken);
}

/** Those of most worth come first. */
function blocksWorthKeeping(
  { branch }: Workspace,
  texts: ChosenText[],
  { talk, guides, isShown, leastWorth }: Choice,
): Block[] {
  const now = branch.stepAt(branch.length);
  const age = (position: number): number => (position < 0 ? NEVER : now - branch.stepAt(position));
  const blocks = texts.flatMap((text) => {
    const { file, command } = text;
    const sinceNoticed = command ? NEVER : 2 * age(noticedAt(file, talk)) + MENTION_HANDICAP;
    const sinceUsed = Math.min(age(file.usedAt), sinceNoticed, guides?.has(file) ? GUIDE_AGE : NEVER);
    if (worthOf(sinceUsed, age(file.modifiedAt), 0) < leastWorth) return [];
    return hiddenBlocks(file, isShown).flatMap((block) => {
      const worth = worthOf(sinceUsed, age(block.editedAt), age(block.seenAt));
      return worth < leastWorth ? [] : { ...block, text, sinceUsed, worth };
    });
  });
  return blocks.sort((a, b) => b.worth - a.worth);
}

/** The first blocks that fit. */
function fitting(blocks: Block[], tokens: number, count: CountTokens): { taken: Block[]; spent: number } {
  const taken: Block[] = [];
  const headed = new Set<ChosenText>();
  let left = tokens;
  for (const block of blocks) {
    const { text, fragment, from, to } = block;
    const heading = headed.has(text) ? 0 : FRAMING_TOKENS.file + count(headingOf(text));
    const lines = fragment.lines.slice(from, to).map((line) => line.text);
    const size = heading + FRAMING_TOKENS.block + count(`${lines.join("\n")}\n`);
    if (size > left) {
      // Small blocks of little worth would fill the last of the room with scraps.
      if (left < tokens / 20) break;
      continue;
    }
    left -= size;
    taken.push(block);
    headed.add(text);
  }
  return { taken, spent: tokens - left };
}

/** The most recently used file comes last. */
function byFile(blocks: Block[]): ChosenText[] {
  return [...Map.groupBy(blocks, ({ text }) => text)]
    .map(([text, taken]) => ({ ...text, excerpts: joined(text.file, taken) }))
    .sort((a, b) => a.file.usedAt - b.file.usedAt);
}

function headingOf({ file, command }: ChosenText): string {
  return command ? textOfRope([command]).slice(0, 300) : textOfRope(file.path.spelling);
}

/** The blocks of a file that the request lacks a line of. This runs on most calls, so it is one plain pass. */
function hiddenBlocks(file: KnownFile, isShown: Choice["isShown"]): (Excerpt & Pick<Line, "editedAt" | "seenAt">)[] {
  const blocks = [];
  for (const fragment of file.fragments) {
    const { lines } = fragment;
    let block = { fragment, from: 0, to: 0, editedAt: -1, seenAt: -1 };
    let isHidden = false;
    while (block.to < lines.length) {
      const line = lines[block.to++] as Line;
      if (line.editedAt > block.editedAt) block.editedAt = line.editedAt;
      if (line.seenAt > block.seenAt) block.seenAt = line.seenAt;
      isHidden ||= !isShown(line) && line.text.trim() !== "";
      const length = block.to - block.from;
      const isBreak = length >= BLOCK_LINES.most || (length >= BLOCK_LINES.fewer && line.text.trim() === "");
      if (!isBreak && block.to < lines.length) continue;
      if (isHidden) blocks.push(block);
      block = { fragment, from: block.to, to: block.to, editedAt: -1, seenAt: -1 };
      isHidden = false;
    }
  }
  return blocks;
}

/** In the file's order, with neighbours joined. Excerpts without line numbers come last. */
function joined(file: KnownFile, blocks: Block[]): Excerpt[] {
  const place = ({ fragment }: Block): number => fragment.start ?? Number.MAX_SAFE_INTEGER;
  const order = ({ fragment }: Block): number => file.fragments.indexOf(fragment);
  const excerpts: Excerpt[] = [];
  blocks.sort((a, b) => place(a) - place(b) || order(a) - order(b) || a.from - b.from);
  for (const { fragment, from, to } of blocks) {
    const last = excerpts.at(-1);
    if (last?.fragment === fragment && last.to === from) last.to = to;
    else excerpts.push({ fragment, from, to });
  }
  return excerpts;
}
