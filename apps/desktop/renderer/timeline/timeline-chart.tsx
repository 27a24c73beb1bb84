import type { SessionView } from "@plimsoll/inspector/api/session-views";
import { type PointerEvent, type ReactNode, useEffectEvent, useLayoutEffect, useMemo, useRef, useState } from "react";
import { useSize } from "../components/use-size.ts";
import { countOf } from "../format/numbers.ts";
import { choose } from "../routing/router.ts";
import { CallCard } from "./call-card.tsx";
import {
  callWidth,
  ceilingOf,
  indexAt,
  markAt,
  type Plot,
  placeMarks,
  plotOf,
  positionAt,
  windowSpans,
  xOf,
} from "./geometry.ts";
import type { Scene } from "./layers.ts";
import { TimelineCanvas } from "./timeline-canvas.tsx";
import type { MoveViewport } from "./use-viewport.ts";
import { pan, spanOf, type Viewport, zoom } from "./viewport.ts";

/** Pixels of wheel travel that double the magnification. A trackpad's pinch reports far smaller ones. */
const WHEEL_PER_DOUBLING = 240;
const PINCH_PER_DOUBLING = 60;

interface ChartProps {
  session: SessionView;
  /** The chosen call's place on the branch. */
  index: number;
  view: Viewport;
  onMove: MoveViewport;
  onPick(index: number): void;
  onKeyDown(event: KeyboardEvent): void;
}

export function TimelineChart({ session, index, view, onMove, onPick, onKeyDown }: ChartProps): ReactNode {
  const { calls, models } = session;
  const ref = useRef<HTMLDivElement>(null);
  const size = useSize(ref);
  const [pointer, setPointer] = useState<{ x: number; y: number } | null>(null);
  const windows = useMemo(() => windowSpans(calls, models), [calls, models]);
  const scene = useMemo((): Scene => {
    const plot = plotOf(size, view, ceilingOf(calls, windows));
    return { plot, calls, windows, marks: placeMarks(plot, calls) };
  }, [calls, windows, size, view]);
  const { plot, marks } = scene;

  const onWheel = useEffectEvent((event: WheelEvent): void => {
    event.preventDefault();
    if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      onMove((from) => pan(from, (event.deltaX || event.deltaY) / callWidth(plot), calls.length));
      return;
    }
    const factor = 2 ** (-event.deltaY / (event.ctrlKey ? PINCH_PER_DOUBLING : WHEEL_PER_DOUBLING));
    onMove((from) => zoom(from, factor, positionAt({ ...plot, view: from }, event.offsetX), calls.length));
  });
  // React's own wheel listener is passive, and could not keep a pinch from zooming the page.
  useLayoutEffect(() => {
    const element = ref.current;
    element?.addEventListener("wheel", onWheel, { passive: false });
    return () => element?.removeEventListener("wheel", onWheel);
  }, []);

  function onPointer(event: PointerEvent<HTMLDivElement>): void {
    const { offsetX: x, offsetY: y } = event.nativeEvent;
    if (event.type === "pointerdown" && event.button === 0) event.currentTarget.setPointerCapture(event.pointerId);
    const dragging = event.currentTarget.hasPointerCapture(event.pointerId);
    setPointer(dragging ? null : { x, y });
    if (dragging) onPick(indexAt(plot, marks, x, y));
    const pressed = dragging && event.type === "pointerdown";
    if (pressed && markAt(marks, x, y)?.mark === "compaction") choose({ tab: "compactions" });
  }

  const call = calls[index];
  const hovered = pointer && indexAt(plot, marks, pointer.x, pointer.y);
  const hoveredCall = hovered === null ? undefined : calls[hovered];
  return (
    <div
      ref={ref}
      className="timeline-chart"
      role="slider"
      tabIndex={0}
      aria-label="Call"
      aria-valuemin={calls[0]?.number}
      aria-valuemax={calls.at(-1)?.number}
      aria-valuenow={call?.number}
      aria-valuetext={call && `Call ${call.number}, ${countOf(call.tokens, "token")}`}
      onKeyDown={(event) => onKeyDown(event.nativeEvent)}
      onPointerDown={onPointer}
      onPointerMove={onPointer}
      onPointerLeave={() => setPointer(null)}
    >
      <TimelineCanvas scene={scene} size={size} />
      {hovered !== null && <Cursor plot={plot} index={hovered} purpose="hover" />}
      <Cursor plot={plot} index={index} purpose="chosen" />
      {spanOf(view) < calls.length && <Extent plot={plot} count={calls.length} />}
      {pointer && hoveredCall && <CallCard call={hoveredCall} x={pointer.x} chartWidth={size.width} />}
    </div>
  );
}

function Cursor({ plot, index, purpose }: { plot: Plot; index: number; purpose: "chosen" | "hover" }): ReactNode {
  if (index + 1 <= plot.view.start || index >= plot.view.end) return null;
  const x = Math.floor(Math.max(plot.left, Math.min(xOf(plot, index + 0.5), plot.right - 1)));
  const style = { top: plot.top, height: plot.bottom - plot.top, transform: `translateX(${x}px)` };
  return <div className="timeline-cursor" data-purpose={purpose} style={style} />;
}

/** Shows which part of the branch a zoomed chart covers. */
function Extent({ plot, count }: { plot: Plot; count: number }): ReactNode {
  const style = { left: `${(100 * plot.view.start) / count}%`, width: `${(100 * spanOf(plot.view)) / count}%` };
  return (
    <div className="timeline-extent" style={{ left: plot.left }}>
      <div style={style} />
    </div>
  );
}
