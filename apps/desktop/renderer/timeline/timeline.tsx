import "./timeline.css";
import type { CallPoint, SessionView } from "@plimsoll/inspector/api/session-views";
import { ChevronLeft, ChevronRight, Keyboard, type LucideIcon, Maximize2, ZoomIn, ZoomOut } from "lucide-react";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { Button } from "../components/button.tsx";
import { Tooltip } from "../components/tooltip.tsx";
import { useWindowEvent } from "../components/use-window-event.ts";
import { modelName } from "../format/names.ts";
import { countOf, formatCount, formatMoney, formatShare } from "../format/numbers.ts";
import { formatDateTime } from "../format/time.ts";
import { choose } from "../routing/router.ts";
import { Legend } from "./legend.tsx";
import { nextMarked } from "./marks.ts";
import { TimelineChart } from "./timeline-chart.tsx";
import { useViewport } from "./use-viewport.ts";
import { FEWEST_CALLS, pan, reveal, spanOf, wholeBranch, zoom } from "./viewport.ts";

const ZOOM_STEP = 2;
const USES_ARROWS = "input, select, textarea, pre, dialog, [role=dialog]";
const SHORTCUTS = [
  ["← →", "Previous or next call; ten with Shift"],
  ["[ ]", "Previous or next mark"],
  ["Home End", "First or last call"],
  ["+ − 0", "Zoom in, out, or to fit; also the wheel"],
  ["A D", "Pan; also Shift and the wheel"],
];

/** Tokens on each call of a branch, and the means to choose one. */
export function Timeline({ session, call }: { session: SessionView; call: CallPoint }): ReactNode {
  const { calls } = session;
  const count = calls.length;
  const index = calls.indexOf(call);
  const [view, move] = useViewport(count, index);

  const pick = (target: number): void =>
    choose({ call: calls[Math.max(0, Math.min(target, count - 1))]?.number, entry: undefined });
  const zoomBy = (factor: number): void => move((from) => zoom(reveal(from, index, count), factor, index + 0.5, count));
  const panBy = (screens: number): void => move((from) => pan(from, screens * spanOf(from), count));
  const fit = (): void => move(() => wholeBranch(count));

  function onKeyDown(event: KeyboardEvent): void {
    // Some layouts type brackets with Alt. With an arrow it means Back or Forward.
    if (event.metaKey || (event.altKey ? event.key.startsWith("Arrow") : event.ctrlKey)) return;
    const step = event.shiftKey ? 10 : 1;
    const page = Math.ceil(spanOf(view) / 10);
    const actions: Record<string, () => void> = {
      ArrowLeft: () => pick(index - step),
      ArrowDown: () => pick(index - step),
      ArrowRight: () => pick(index + step),
      ArrowUp: () => pick(index + step),
      PageDown: () => pick(index - page),
      PageUp: () => pick(index + page),
      Home: () => pick(0),
      End: () => pick(count - 1),
      "[": () => pick(nextMarked(calls, index, -1)),
      "]": () => pick(nextMarked(calls, index, 1)),
      "+": () => zoomBy(ZOOM_STEP),
      "=": () => zoomBy(ZOOM_STEP),
      "-": () => zoomBy(1 / ZOOM_STEP),
      "0": fit,
      a: () => panBy(-0.25),
      d: () => panBy(0.25),
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  }

  // Left and right step through the calls from anywhere that has no use of its own for them.
  useWindowEvent("keydown", (event) => {
    const claimed = event.defaultPrevented || (event.target instanceof Element && event.target.closest(USES_ARROWS));
    if (!claimed && (event.key === "ArrowLeft" || event.key === "ArrowRight")) onKeyDown(event);
  });

  const showsAll = spanOf(view) >= count;
  return (
    <section className="timeline" aria-label="Timeline">
      <div className="timeline-toolbar">
        <Control label="Previous call" icon={ChevronLeft} spent={index === 0} onClick={() => pick(index - 1)} />
        <Control label="Next call" icon={ChevronRight} spent={index === count - 1} onClick={() => pick(index + 1)} />
        <CallFacts call={call} />
        <Control
          label="Zoom in"
          icon={ZoomIn}
          spent={Math.round(spanOf(view)) <= FEWEST_CALLS}
          onClick={() => zoomBy(ZOOM_STEP)}
        />
        <Control label="Zoom out" icon={ZoomOut} spent={showsAll} onClick={() => zoomBy(1 / ZOOM_STEP)} />
        <Control label="Show all calls" icon={Maximize2} spent={showsAll} onClick={fit} />
        <Shortcuts />
      </div>
      <TimelineChart session={session} index={index} view={view} onMove={move} onPick={pick} onKeyDown={onKeyDown} />
      <Legend session={session} index={index} onPick={pick} />
    </section>
  );
}

interface ControlProps {
  label: string;
  icon: LucideIcon;
  /** It has nothing more to do. */
  spent: boolean;
  onClick(): void;
}

function Control({ label, icon: Icon, spent, onClick }: ControlProps): ReactNode {
  return (
    <Button variant="icon" aria-label={label} title={label} aria-disabled={spent} onClick={onClick}>
      <Icon />
    </Button>
  );
}

function CallFacts({ call }: { call: CallPoint }): ReactNode {
  return (
    <p className="timeline-facts">
      <strong className="number">Call {formatCount(call.number)}</strong>
      <span>
        <span className="number">{countOf(call.tokens, "token")}</span> <BasisLabel basis={call.basis} />
      </span>
      {call.basis !== "estimated" && (
        <span className="number">
          {formatShare(call.cacheReadTokens, call.tokens + (call.unlistedTokens ?? 0))} cached
        </span>
      )}
      {call.cost > 0 && <span className="number">{formatMoney(call.cost)}</span>}
      <span title={call.model}>{modelName(call.model)}</span>
      <span>{formatDateTime(call.time)}</span>
    </p>
  );
}

function Shortcuts(): ReactNode {
  const list = (
    <dl className="timeline-shortcuts">
      {SHORTCUTS.map(([keys, effect]) => (
        <div key={keys}>
          <dt>
            {keys?.split(" ").map((key) => (
              <kbd key={key}>{key}</kbd>
            ))}
          </dt>
          <dd>{effect}</dd>
        </div>
      ))}
    </dl>
  );
  return (
    <Tooltip content={list}>
      <Button variant="icon" aria-label="Keys for the timeline">
        <Keyboard />
      </Button>
    </Tooltip>
  );
}
