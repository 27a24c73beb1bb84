import type { CurvePoint, CurveView } from "@plimsoll/inspector/api/quality-views";
import { type ReactNode, useRef } from "react";
import { useSize } from "../components/use-size.ts";
import { curveGeometry, MARGIN } from "./curve-geometry.ts";

interface CurveChartProps {
  curve: CurveView;
  chosen: CurvePoint;
  onChoose(point: CurvePoint): void;
}

/** For the eye and the pointer. The table beside it has the same points, for the keyboard. */
export function CurveChart({ curve: { points, recorded }, chosen, onChoose }: CurveChartProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const { costTitle, costTicks, stockX, recallTicks, place } = curveGeometry(
    points.map(({ figures }) => figures),
    recorded,
    size,
  );
  const placed = points.flatMap((point) => {
    const at = place(point.figures);
    return at ? { point, ...at } : [];
  });
  const line = placed.filter(({ point }) => !point.isCurrent).map(({ x, y }) => `${x},${y}`);
  const [asRecorded, marked] = [place(recorded), place(chosen.figures)];
  return (
    <div ref={frame} className="quality-chart">
      <svg {...size} role="img" aria-label="Evidence recall against input cost, for each budget">
        {recallTicks.map(({ at, label }) => (
          <g key={label}>
            <path className="rule" d={`M${MARGIN.left} ${at}H${size.width - MARGIN.right}`} />
            <text x={MARGIN.left - 8} y={at + 4} textAnchor="end">
              {label}
            </text>
          </g>
        ))}
        {costTicks.map(({ at, label }) => (
          <text key={at} x={at} y={size.height - 22} textAnchor="middle">
            {label}
          </text>
        ))}
        <text x={size.width / 2} y={size.height - 4} textAnchor="middle">
          {costTitle}
        </text>
        <path className="stock" d={`M${stockX} ${MARGIN.top}V${size.height - MARGIN.bottom}`} />
        <text x={stockX - 6} y={size.height - MARGIN.bottom - 6} textAnchor="end">
          Pi alone
        </text>
        <polyline points={line.join(" ")} />
        {asRecorded && (
          <g transform={`translate(${asRecorded.x} ${asRecorded.y})`}>
            <path className="recorded" d="M0-6 6 0 0 6-6 0z" />
            <text y={-12} textAnchor="middle">
              Recorded
            </text>
          </g>
        )}
        {placed.map(({ point, x, y }) => (
          <circle
            key={point.label}
            cx={x}
            cy={y}
            r={5}
            data-efficient={point.isEfficient}
            onPointerDown={() => onChoose(point)}
          >
            <title>{point.label}</title>
          </circle>
        ))}
        {marked && (
          <g className="chosen" transform={`translate(${marked.x} ${marked.y})`}>
            <circle r={9} />
            <text
              x={marked.x > size.width / 3 ? -14 : 14}
              y={-8}
              textAnchor={marked.x > size.width / 3 ? "end" : "start"}
            >
              {chosen.label}
            </text>
          </g>
        )}
      </svg>
    </div>
  );
}
