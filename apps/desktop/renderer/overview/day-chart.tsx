import "./day-chart.css";
import type { OverviewGroup } from "@plimsoll/inspector/api/library-views";
import { scaleLinear } from "d3-scale";
import { type ReactNode, useState } from "react";
import { countOf, formatMoney, formatShare, formatTokens } from "../format/numbers.ts";
import { scopeHref, scopeLabel } from "../sessions/session-scope.ts";
import { daySeries } from "./day-series.ts";

const LEAST_DAYS = 30;
const MOST_DAYS = 180;
const DATE_LABELS = 6;

interface Track {
  name: string;
  label: string;
  value(day: OverviewGroup): number;
  format(value: number): string;
}

const TRACKS: Track[] = [
  { name: "spend", label: "Spend", value: (day) => day.cost, format: formatMoney },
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
  const shown = days.find((day) => day.name === pointedDay) ?? days.at(-1);
  if (!shown) return null;
  const tracks = TRACKS.map((track) => {
    const peak = Math.max(...days.map(track.value)) || 1;
    return { ...track, top: scaleLinear().domain([0, peak]).nice(4).invert(1) };
  });
  const labelStep = Math.ceil(slots.length / DATE_LABELS);
  const earlier = byDay.length - days.length;
  return (
    <figure className="day-chart" aria-label="Spend, tokens and cache hits by day">
      <div className="day-readout">
        {tracks.map((track) => (
          <div key={track.name}>
            <span className="muted">{track.label}</span>
            <strong className="number">{track.format(track.value(shown))}</strong>
          </div>
        ))}
        <span className="muted">{scopeLabel({ by: "day", name: shown.name })}</span>
      </div>
      <div className="day-columns" aria-hidden="true" onPointerLeave={() => setPointedDay(null)}>
        {slots.map(({ day, group }, index) => (
          <a
            key={day}
            href={group && scopeHref({ by: "day", name: day })}
            tabIndex={-1}
            data-shown={group === shown}
            onPointerEnter={() => group && setPointedDay(day)}
          >
            {tracks.map(({ name, value, top }) => (
              <div key={name} data-track={name}>
                {group && value(group) > 0 && <span style={{ height: `${(100 * value(group)) / top}%` }} />}
              </div>
            ))}
            {(slots.length - 1 - index) % labelStep === 0 && index >= labelStep / 2 && (
              <time>{scopeLabel({ by: "day", name: day })}</time>
            )}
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
      {earlier > 0 && (
        <figcaption className="faint">
          The last {MOST_DAYS} days. The table by day also has {countOf(earlier, "earlier day")}.
        </figcaption>
      )}
    </figure>
  );
}
