import { type Branch, countBefore, handleOf, isSent } from "../history/branch.ts";
import { type NoteMessage, textOf, toolCallsOf } from "../history/message.ts";
import { sourceOf } from "../history/quote.ts";
import { bothEnds, type CountTokens, charactersIn, fenced } from "./excerpt.ts";
import { type Section, type SectionKind, type Stretch, sizeOf } from "./fold.ts";
import { summaryPoints } from "./summary-points.ts";

/** An excerpt smaller than this says too little to be worth its heading. */
const LEAST_TOKENS = 60;
const HEADING_TOKENS = 30;

/** No one earlier answer, or output of the user's own commands, takes more than this share of the room. */
const MOST_OF_ROOM = 0.4;

export const NOTE_HEADINGS: Record<NoteMessage["source"], string> = {
  compaction: "Summary of the conversation up to here",
  branchSummary: "Summary of a branch that was left",
  shell: "Output of a command that the user ran",
  extension: "Message from an extension",
};

/** A message's text under a heading, cut in the middle if it would pass `tokens`. */
export function quoteMessage(
  branch: Branch,
  { kind, at, heading }: { kind: SectionKind; at: number; heading: string },
  tokens: number,
  count: CountTokens,
): Section {
  const source = sourceOf(branch.at(at));
  const characters = charactersIn(source.text, tokens - HEADING_TOKENS, count);
  const shortened = characters < source.text.length;
  const title = `${handleOf(at)} ${heading}${shortened ? " (shortened)" : ""}:\n`;
  return { kind, at, shortened, rope: [title, ...fenced(bothEnds(source, characters))] };
}

/** The position of the last thing that the model said before the user's current message, or -1. */
export function lastAnswerAt(branch: Branch): number {
  for (let at = branch.requestAt - 1; at >= 0; at--) if (speaks(branch, at)) return at;
  return -1;
}

function speaks(branch: Branch, at: number): boolean {
  const message = branch.at(at);
  return message.role === "assistant" && isSent(message) && textOf(message).trim() !== "";
}

/** The answers that ended earlier turns, newest first until the room is used. */
export function conclusions(branch: Branch, { end, except }: Stretch, tokens: number, count: CountTokens): Section[] {
  return newestFirst(end, tokens, count, (at, left) =>
    at !== except && toolCallsOf(branch.at(at)).length === 0 && speaks(branch, at)
      ? quoteMessage(branch, { kind: "conclusion", at, heading: "You" }, Math.min(left, tokens * MOST_OF_ROOM), count)
      : undefined,
  );
}

/** The newest compaction's summary, and what else the runtime put in the conversation since the one before it. */
export function notes(
  branch: Branch,
  end: number,
  tokens: number,
  count: CountTokens,
  compactionAt: number = branch.compactionAt,
): Section[] {
  const compaction = branch.messages[compactionAt];
  const summary =
    compaction?.role === "note" && tokens >= LEAST_TOKENS
      ? compaction.restatesFold
        ? summaryPoints(branch, compactionAt, tokens, count)
        : [
            quoteMessage(
              branch,
              { kind: "summary", at: compactionAt, heading: NOTE_HEADINGS.compaction },
              tokens,
              count,
            ),
          ]
      : [];
  const room = tokens - sizeOf(summary, count);
  const seen = new Set<string>();
  const { notePositions, userPositions } = branch;
  const others = newestFirst(countBefore(notePositions, end), room, count, (index, left) => {
    const at = notePositions[index] as number;
    const message = branch.at(at);
    const requests = countBefore(userPositions, end) - countBefore(userPositions, at);
    if (message.role !== "note" || !isSent(message)) return undefined;
    // The user runs a command to show its output for the request at hand. An extension may say the same on each turn.
    if ((message.source === "shell" && requests > 2) || seen.has(textOf(message))) return undefined;
    seen.add(textOf(message));
    const kind = message.source === "branchSummary" ? "summary" : "note";
    const most = message.source === "shell" ? Math.min(left, room * MOST_OF_ROOM) : left;
    return quoteMessage(branch, { kind, at, heading: NOTE_HEADINGS[message.source] }, most, count);
  });
  return [...summary, ...others];
}

function newestFirst(
  end: number,
  tokens: number,
  count: CountTokens,
  sectionAt: (at: number, left: number) => Section | undefined,
): Section[] {
  const sections: Section[] = [];
  for (let at = end - 1, left = tokens; at >= 0 && left >= LEAST_TOKENS; at--) {
    const section = sectionAt(at, left);
    if (!section) continue;
    sections.push(section);
    left -= sizeOf([section], count);
  }
  return sections;
}
