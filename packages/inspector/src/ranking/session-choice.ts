import type { Settings } from "@plimsoll/core/config/schema";
import type { SessionRow } from "../api/library-views.ts";

type Row = Pick<SessionRow, "path" | "cwd" | "calls" | "peakTokens" | "synthetic" | "updatedAt">;

/** Of each project's sessions, the second newest and every third from there is left for promotion to try. */
const HELD_OUT = { first: 1, every: 3 };

/** A shorter session hardly has a fold with calls after it to label it by. */
const FEWEST_CALLS = 20;

/** The paths of the sessions long enough to fold. Projects take turns, newest first, so that a limit cuts them evenly. */
export function sessionsFor(use: "training" | "trial", rows: readonly Row[], { context }: Settings): string[] {
  const long = rows
    .filter(
      ({ calls, peakTokens, synthetic }) => !synthetic && calls >= FEWEST_CALLS && peakTokens >= context.minFoldTokens,
    )
    .toSorted((a, b) => b.updatedAt - a.updatedAt || (a.path < b.path ? -1 : 1));
  const projects = [...Map.groupBy(long, ({ cwd }) => cwd).values()];
  const alone = projects.filter(({ length }) => length === 1);
  const turns = projects.flatMap((own) =>
    own.map(({ path }, turn) => {
      const place = own.length === 1 ? alone.indexOf(own) : turn;
      return { path, turn, isHeldOut: place % HELD_OUT.every === HELD_OUT.first };
    }),
  );
  return turns
    .filter(({ isHeldOut }) => use === "trial" || !isHeldOut)
    .sort((a, b) => Number(b.isHeldOut) - Number(a.isHeldOut) || a.turn - b.turn)
    .map(({ path }) => path);
}
