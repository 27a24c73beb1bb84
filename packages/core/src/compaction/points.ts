import type { CountTokens } from "../fold/excerpt.ts";
import { linesOf } from "./prose-lines.ts";

/** A summary's sections, in order. */
export const HEADINGS = [
  "Objective",
  "User Constraints",
  "Durable Decisions",
  "Completed Work",
  "Current State",
  "Files Read",
  "Files Modified",
  "Commands / Tests",
  "Errors / Risks",
  "Open Questions",
  "Next Actions",
  "Critical Exact Values",
] as const;

export type Heading = (typeof HEADINGS)[number];

/** These sections are filled from the records, whatever a model says. */
export const RECORDED: readonly Heading[] = ["Files Read", "Files Modified", "Commands / Tests"];

/** One line that a model wrote. In a summary these are the bullets; all else there is taken from the records. */
export interface Point {
  heading: Heading;
  text: string;
}

const BULLET = "- ";

/** The bullets of a summary of ours, each with the place of its text. */
export function pointsOf(summary: string): (Point & { start: number })[] {
  const points: (Point & { start: number })[] = [];
  let heading: Heading | undefined;
  for (const { text, start, kind } of linesOf(summary)) {
    if (kind !== "prose") continue;
    if (text.startsWith("## ")) heading = HEADINGS.find((known) => text === `## ${known}`);
    else if (heading && text.startsWith(BULLET)) {
      points.push({ heading, text: text.slice(BULLET.length), start: start + BULLET.length });
    }
  }
  return points;
}

/** As many points as fit. The sections take turns, so that each keeps its first points and none is cut short. */
export function pointsWithin<Kept extends Point>(points: readonly Kept[], tokens: number, count: CountTokens): Kept[] {
  const turns = new Map<Heading, number>();
  const ranked = points.map((point) => {
    const turn = turns.get(point.heading) ?? 0;
    turns.set(point.heading, turn + 1);
    return { point, turn };
  });
  const kept = new Set<Kept>();
  const opened = new Set<Heading>();
  let left = tokens;
  for (const { point } of ranked.sort((a, b) => a.turn - b.turn)) {
    const size = count(`${opened.has(point.heading) ? "" : `## ${point.heading}\n`}${BULLET}${point.text}\n`);
    if (size > left) continue;
    left -= size;
    kept.add(point);
    opened.add(point.heading);
  }
  return points.filter((point) => kept.has(point));
}

/** Several summaries' points as one list, without repeats. The summaries take turns, so each keeps its first points. */
export function pointsInTurn(summaries: readonly Point[][]): Point[] {
  const ranked = summaries.flatMap((points) =>
    [...Map.groupBy(points, ({ heading }) => heading).values()].flatMap((section) => [...section.entries()]),
  );
  const ordered = ranked.sort(([a], [b]) => a - b).map(([, point]) => point);
  return [...new Map(ordered.map((point) => [`${point.heading}\n${point.text}`, point])).values()];
}

/** The lines of the sections that have points. `spell` gives a point's text, or a quote of it. */
export function outline<Kept extends Point, Piece>(
  points: readonly Kept[],
  spell: (point: Kept) => Piece,
): (string | Piece)[][] {
  return HEADINGS.flatMap((heading) => {
    const own = points.filter((point) => point.heading === heading);
    return own.length === 0 ? [] : [[`## ${heading}`], ...own.map((point) => [BULLET, spell(point)])];
  });
}

export function textOfPoints(points: readonly Point[]): string {
  return outline(points, ({ text }) => text)
    .map((line) => line.join(""))
    .join("\n");
}
