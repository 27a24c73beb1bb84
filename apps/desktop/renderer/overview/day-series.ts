import type { OverviewGroup } from "@plimsoll/inspector/api/library-views";

const DAY = 86_400_000;

/** A longer run of days without calls is drawn as one break, so that a stray date cannot crowd out the rest. */
const LONGEST_PAUSE = 7;

export interface DaySlot {
  /** `YYYY-MM-DD`. */
  day: string;
  /** Absent on a day with no calls. */
  group?: OverviewGroup;
  /** Whether it stands for a long pause that began on this day. */
  isBreak?: boolean;
}

/** Days are stepped in UTC, where each has 24 hours. */
function emptyDays(from: number, count: number): DaySlot[] {
  return Array.from({ length: count }, (_, index) => ({
    day: new Date(from + index * DAY).toISOString().slice(0, 10),
  }));
}

/** Calendar days up to the last with calls: at least `least`, so that a few bars do not fill the chart, and at most `most`. */
export function daySeries(byDay: readonly OverviewGroup[], least: number, most: number): DaySlot[] {
  const days = byDay
    .map((group) => ({ group, time: Date.parse(group.name) }))
    .filter(({ time }) => Number.isFinite(time))
    .sort((a, b) => a.time - b.time);
  const [first] = days;
  if (!first) return [];
  const slots = days.flatMap(({ group, time }, index) => {
    const pause = (time - (days[index - 1]?.time ?? time - DAY)) / DAY - 1;
    const isBreak = pause > LONGEST_PAUSE;
    const before = emptyDays(time - pause * DAY, isBreak ? 1 : pause).map((slot) => ({ ...slot, isBreak }));
    return [...before, { day: group.name, group }];
  });
  const padding = Math.max(0, least - slots.length);
  return [...emptyDays(first.time - padding * DAY, padding), ...slots].slice(-most);
}

/** The places of at most `count` slots to put a date under: the last, and others far enough apart not to collide. */
export function labelledSlots(slots: readonly DaySlot[], count: number): Set<number> {
  const step = Math.ceil(slots.length / count);
  const labelled = new Set<number>();
  for (let index = slots.length - 1; index >= 0; index -= step) {
    if (slots[index]?.isBreak) index--;
    labelled.add(index);
  }
  return labelled;
}
