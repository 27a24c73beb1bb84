import "./day-chart.css";
import type { OverviewGroup } from "@plimsoll/inspector/api/library-views";
import { scaleLinear } from "d3-scale";
import { type ReactNode, useState } from "react";
import { countOf, formatMoney, formatShare, formatTokens } from "../format/numbers.ts";
import { scopeHref, scopeLabel } from "../sessions/session-scope.ts";
import { daySeries, labelledSlots } from "./day-series.ts";

const LEAST_DAYS = 14;
const MOST_DAYS = 180;
const DATE_LABELS = 7;

interface Track {
  name: string;
  label: string;
  value(day: OverviewGroup): number;
  format(value: number): string;
}

const TRACKS: Track[] = [
  { name: "spend", label: "Cost", value: (day) => day.cost, format: formatMoney },
  { name: "tokens", label: "Tokens", value: (day) => day.promptTokens + day.outputTokens, format: formatTokens },
  {
    name: "cache",
    label: "Cache hits",
    value: (day) => day.cacheReadTokens / Math.max(1, day.promptTokens),
    format: (share) => formatShare(share, 1),
  },
];

/** Three tracks over one axis of days. The table by day holds the same figures and links, for the keyboard. */
export function DayChart({ byDay }: { byDay: OverviewGroup[] }): ReactNode {
  const [pointedDay, setPointedDay] = useState<string | null>(null);
  const slots = daySeries(byDay, LEAST_DAYS, MOST_DAYS);
  const days = slots.flatMap((slot) => slot.group ?? []);
  const dearest = days.toSorted((a, b) => a.cost - b.cost).at(-1);
  const shown = days.find((day) => day.name === pointedDay) ?? dearest;
  if (!shown) return null;
  const tracks = TRACKS.map((track) => {
    const peak = Math.max(...days.map(track.value)) || 1;
    return { ...track, top: scaleLinear().domain([0, peak]).nice(4).invert(1) };
  });
  const labelled = labelledSlots(slots, DATE_LABELS);
  const earlier = byDay.length - days.length;
  return (
    <figure className="day-chart" aria-label="Cost, tokens and cache hits by day">
      <figcaption>
        <strong className="day-heading">By day</strong>
        <span className="muted">
          {scopeLabel({ by: "day", name: shown.name })}
          {shown === dearest && shown.cost > 0 && days.length > 1 && ", the most expensive"}
        </span>
        {earlier > 0 && <span className="faint">The table below also has {countOf(earlier, "earlier day")}</span>}
      </figcaption>
      <div className="day-readout">
        {tracks.map((track) => (
          <div key={track.name}>
            <span className="muted">{track.label}</span>
            <strong className="number">{track.format(track.value(shown))}</strong>
          </div>
        ))}
      </div>
      <div className="day-columns" aria-hidden="true" onPointerLeave={() => setPointedDay(null)}>
        {slots.map(({ day, group, isBreak }, index) => (
          <a
            key={day}
            href={group && scopeHref({ by: "day", name: day })}
            tabIndex={-1}
            data-shown={group === shown}
            data-break={isBreak}
            title={isBreak ? "Over a week without calls" : undefined}
            onPointerEnter={() => group && setPointedDay(day)}
          >
            {tracks.map(({ name, value, top }) => (
              <div key={name} data-track={name}>
                {group && value(group) > 0 && <span style={{ height: `${(100 * value(group)) / top}%` }} />}
              </div>
            ))}
            {labelled.has(index) && <time>{scopeLabel({ by: "day", name: day })}</time>}
          </a>
        ))}
      </div>
      <div className="number faint">
        {tracks.map(({ name, format, top }) => (
          <span key={name} className="day-scale">
            {format(top)}
          </span>
        ))}
      </div>
    </figure>
  );
}
