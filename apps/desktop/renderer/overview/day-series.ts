import type { OverviewGroup } from "@plimsoll/inspector/api/library-views";

const DAY = 86_400_000;

export interface DaySlot {
  /** `YYYY-MM-DD`. */
  day: string;
  /** Absent on a day with no calls. */
  group: OverviewGroup | undefined;
}

/**
 * One slot for each calendar day, ending on the last day with calls. It holds at least `least` days, so that a few
 * bars do not fill the chart, and at most `most`. Days are stepped in UTC, where each has 24 hours.
 */
export function daySeries(byDay: readonly OverviewGroup[], least: number, most: number): DaySlot[] {
  const groups = new Map(byDay.map((group) => [group.name, group]));
  const times = byDay.map((group) => Date.parse(group.name)).filter(Number.isFinite);
  if (times.length === 0) return [];
  const last = Math.max(...times);
  const length = Math.min(most, Math.max(least, (last - Math.min(...times)) / DAY + 1));
  return Array.from({ length }, (_, index) => {
    const day = new Date(last - (length - 1 - index) * DAY).toISOString().slice(0, 10);
    return { day, group: groups.get(day) };
  });
}
