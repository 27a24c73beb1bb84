import type { SessionView } from "@plimsoll/inspector/api/session-views";
import { type ReactNode, useMemo } from "react";
import { Swatch } from "../components/swatch.tsx";
import { countOf } from "../format/numbers.ts";
import { isReplayed } from "../replay/replayed-point.ts";
import { KIND_LABELS, KINDS, kindColor } from "../theme/kinds.ts";
import { LIMITS } from "../theme/limits.ts";
import { CurveKey } from "./curve-key.tsx";
import { ceilingOf, windowSpans } from "./geometry.ts";
import { MarkIcon } from "./mark-icon.tsx";
import { MARK_NAMES, MARKS, nextMarked } from "./marks.ts";
import { CURVES } from "./plan-layers.ts";

/** A band under this share of the chart's height is a few pixels at most. The card under the pointer still names it. */
const THINNEST_BAND = 0.025;

interface LegendProps {
  session: SessionView;
  index: number;
  onPick(to: number): void;
}

/** Names what can be seen on the chart, and nothing else. */
export function Legend({ session: { calls, models }, index, onPick }: LegendProps): ReactNode {
  const { kinds, limits, marks } = useMemo(() => {
    const ceiling = ceilingOf(calls, windowSpans(calls, models));
    return {
      kinds: KINDS.filter((kind) => calls.some(({ byKind }) => (byKind[kind] ?? 0) >= ceiling * THINNEST_BAND)),
      limits: LIMITS.filter(({ name }) => calls.some(({ plan }) => plan && plan[name] <= ceiling)),
      marks: MARK_NAMES.map((mark) => ({ mark, count: calls.filter((call) => call.marks.includes(mark)).length })),
    };
  }, [calls, models]);
  return (
    <div className="timeline-legend">
      <div>
        {kinds.map((kind) => (
          <span key={kind}>
            <Swatch color={kindColor(kind)} />
            {KIND_LABELS[kind]}
          </span>
        ))}
      </div>
      <div>
        {isReplayed(calls[0]) &&
          CURVES.map((line) => (
            <span key={line.label}>
              <CurveKey {...line} />
              {line.label}
            </span>
          ))}
        {limits.length > 0 && (
          <span title={`From the lowest: ${limits.map(({ label }) => label.toLowerCase()).join(", ")}`}>
            <span className="timeline-limits">
              {limits.map(({ name, color }) => (
                <i key={name} style={{ background: `var(${color})` }} />
              ))}
            </span>
            Limits
          </span>
        )}
      </div>
      <div className="timeline-marks">
        {marks
          .filter(({ count }) => count > 0)
          .map(({ mark, count }) => (
            <button
              key={mark}
              type="button"
              title={`Go to the next ${MARKS[mark].singular}`}
              onClick={() => onPick(nextMarked(calls, index, 1, mark))}
            >
              <MarkIcon mark={mark} />
              {countOf(count, MARKS[mark].singular, MARKS[mark].plural)}
            </button>
          ))}
      </div>
    </div>
  );
}
