import { type Figures, figuresOf, METRICS, rateText } from "@plimsoll/core/quality/metrics";
import { addTally, emptyTally, sumOfTallies, type Tally } from "@plimsoll/core/quality/tally";
import { counted, percent } from "@plimsoll/core/usage/figures";
import { titleOf } from "@plimsoll/pi/session/title";
import type { QualityGroup, QualityRequest, QualitySession, QualityView, Side } from "../api/quality-views.ts";
import { doubtOf, recordedGapOf } from "../replay/caveats.ts";
import { type Archive, type SessionScores, scoreArchive } from "./archive-scores.ts";
import type { Slice } from "./session-score.ts";

const DEFAULT_SIDES: Side[] = [{ kind: "recorded" }, { kind: "replay" }];

const ASSUMPTIONS = [
  "These figures say what each call was shown, not whether the task succeeded.",
  "Labels are computed by rule: earlier lines, paths, commands and identifiers that a recorded reply went on to use.",
  "The replies were written from the recorded context, which favours it. A replay reuses them, and does not charge for reading lost text again.",
  "Costs are of input alone: as reported for the recorded context, and simulated at today's prices for a replay. A replay's saving is against Pi alone, simulated in the same way.",
  "Calls that a fork copied count once in totals. A session whose file lacks over a tenth of what was sent, as after redaction, is not added to the others.",
];

/** The figures behind both the Quality screen and the reports. Null if the job was cancelled. */
export async function qualityView(archive: Archive, request: QualityRequest): Promise<QualityView | null> {
  const { keys, sides = DEFAULT_SIDES } = request;
  const scores = await scoreArchive(archive, keys, sides);
  if (!scores) return null;
  const { scored, failures } = scores;
  const totals = totalsOf(scored, sides);
  const groups = (nameOf: (slice: Slice, owner: SessionScores) => string): QualityGroup[] =>
    groupsOf(scored, sides, nameOf);
  const busiestFirst = (a: QualityGroup, b: QualityGroup): number =>
    (b.figures[0]?.calls ?? 0) - (a.figures[0]?.calls ?? 0);
  return {
    headline: headlineOf(sides, totals, scored.length, failures.length) + caveatOf(sides, totals, scored),
    sides: sides.map((side) => ({ side, label: labelOf(side) })),
    metrics: METRICS,
    totals,
    sessions: scored.map(sessionOf),
    byProject: groups((_, { session }) => session.summary.cwd).sort(busiestFirst),
    byModel: groups(({ model }) => model).sort(busiestFirst),
    byWeek: groups(({ week }) => week),
    failures,
    assumptions: ASSUMPTIONS,
  };
}

/** For each side, without copied calls. */
export function totalsOf(scored: readonly SessionScores[], sides: readonly Side[]): Figures[] {
  return sides.map((_, side) =>
    figuresOfSlices(scored.flatMap(({ slices }) => slices[side] ?? []).filter(({ copied }) => !copied)),
  );
}

function figuresOfSlices(slices: readonly Slice[]): Figures {
  return figuresOf(sumOfTallies(slices.map(({ tally }) => tally)));
}

function sessionOf({ key, session: { path, summary }, slices }: SessionScores): QualitySession {
  const { id, cwd, startedAt } = summary;
  const figures = slices.map(figuresOfSlices);
  return {
    ...{ key, id, title: titleOf(path, summary), cwd, startedAt, figures },
    copiedCalls: sumOfTallies(slices[0]?.flatMap(({ copied, tally }) => (copied ? tally : [])) ?? []).calls,
    unscoredCalls: Math.max(0, summary.calls - (figures[0]?.calls ?? 0)),
  };
}

/** In the order of their names. */
function groupsOf(
  scored: readonly SessionScores[],
  sides: readonly Side[],
  nameOf: (slice: Slice, owner: SessionScores) => string,
): QualityGroup[] {
  const groups = new Map<string, { keys: Set<string>; tallies: Tally[] }>();
  for (const owner of scored) {
    for (const [side, slices] of owner.slices.entries()) {
      for (const slice of slices.filter(({ copied }) => !copied)) {
        const name = nameOf(slice, owner);
        const group = groups.get(name) ?? { keys: new Set(), tallies: sides.map(emptyTally) };
        groups.set(name, group);
        group.keys.add(owner.key);
        addTally(group.tallies[side] as Tally, slice.tally);
      }
    }
  }
  return [...groups]
    .map(([name, { keys, tallies }]) => ({ name, sessionKeys: [...keys], figures: tallies.map(figuresOf) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

function labelOf(side: Side): string {
  if (side.kind === "recorded") return "Recorded";
  const details = [side.model ?? [], side.set ?? [], side.cacheNeverExpires ? "cache never expires" : []].flat();
  return details.length > 0 ? `Plimsoll (${details.join(", ")})` : "Plimsoll";
}

function headlineOf(sides: readonly Side[], totals: readonly Figures[], sessions: number, failed: number): string {
  const calls = totals[0]?.calls ?? 0;
  const failures = failed > 0 ? ` ${counted(failed, "session")} could not be scored.` : "";
  if (calls === 0) return `There is no call to score.${failures}`;
  const replays = sides.filter(({ kind }) => kind === "replay");
  const results = sides.map((side, index) => {
    const { rates, ...figures } = totals[index] as Figures;
    const recall = rateText(rates.evidence);
    if (side.kind === "recorded") return `${recall} as recorded`;
    // A trial's settings may name paths.
    const name = replays.length > 1 ? `in trial ${replays.indexOf(side) + 1}` : "with Plimsoll";
    return `${recall} ${name}${savingOf(figures)}`;
  });
  return `Over ${counted(calls, "call")} in ${counted(sessions, "session")}, evidence recall is ${results.join(", and ")}.${failures}`;
}

function caveatOf(sides: readonly Side[], totals: readonly Figures[], scored: readonly SessionScores[]): string {
  const totalOf = (kind: Side["kind"]): Figures | undefined => totals[sides.findIndex((side) => side.kind === kind)];
  return (
    doubtOf(scored.flatMap(({ slices }) => slices[0] ?? [])) ||
    recordedGapOf(totalOf("recorded")?.cost ?? 0, totalOf("replay")?.stockCost ?? 0)
  );
}

function savingOf({ cost, stockCost, weight, stockWeight }: Omit<Figures, "rates">): string {
  const [planned, alone] = stockCost > 0 ? [cost, stockCost] : [weight, stockWeight];
  if (planned === alone) return "";
  return ` at ${percent(Math.abs(alone - planned), alone)} ${planned < alone ? "less" : "more"} input cost than Pi alone`;
}
