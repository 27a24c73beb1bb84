import type { TranscriptRow } from "@plimsoll/inspector/api/transcript-views";
import { type Range, useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDownToLine, ArrowUpToLine, ChevronDown, ChevronUp, PanelTopClose, PanelTopOpen } from "lucide-react";
import { type ReactNode, useCallback, useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import { Button } from "../components/button.tsx";
import { Notice } from "../components/states.tsx";
import { useSettled } from "../components/use-settled.ts";
import { rangeWith } from "../components/virtual-rows.tsx";
import { countOf } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";
import { useChosenHit } from "../search/chosen-hit.ts";
import { useHeldScroll } from "./held-scroll.ts";
import { adjacentRequest, callAtRow, estimatedHeight, indexOfEntry } from "./row-lookup.ts";
import { type Folds, RowView } from "./row-view.tsx";
import { useShortcuts } from "./shortcuts.ts";

/** The row of the address's entry, else of its call; -1 if it names neither. */
function useAddressedRow(rows: TranscriptRow[], { entry, call }: SessionRoute): { index: number; missing: boolean } {
  const ofEntry = useMemo(() => (entry === undefined ? -1 : indexOfEntry(rows, entry)), [rows, entry]);
  // Drawing the rows of every call that a scrub passes would slow the timeline.
  const settled = useSettled(call);
  const followed = call && settled;
  const ofCall = useMemo(() => rows.findIndex((row) => row.call === followed), [rows, followed]);
  // An address with only an entry brings the timeline to that entry's call.
  useEffect(() => {
    const own = ofEntry >= 0 && call === undefined ? callAtRow(rows, ofEntry) : undefined;
    if (own !== undefined) choose({ call: own });
  }, [rows, ofEntry, call]);
  return { index: ofEntry >= 0 ? ofEntry : ofCall, missing: entry !== undefined && ofEntry < 0 };
}

interface TranscriptFeedProps {
  rows: TranscriptRow[];
  route: SessionRoute;
  cwd: string;
}

export function TranscriptFeed({ rows, route, cwd }: TranscriptFeedProps): ReactNode {
  const scroller = useRef<HTMLDivElement>(null);
  const { index: addressed, missing } = useAddressedRow(rows, route);
  const current = addressed < 0 ? rows.length - 1 : addressed;
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => scroller.current,
    estimateSize: (index) => estimatedHeight(rows[index], rows.length),
    overscan: 5,
    paddingEnd: 16,
    useFlushSync: false,
    rangeExtractor: useCallback((range: Range) => rangeWith(range, current), [current]),
  });
  const hold = useHeldScroll(virtualizer);
  const hit = useChosenHit();
  const wantsFocus = useRef(false);
  const [tall, setTall] = useState(false);
  const [folds, setFolds] = useState<ReadonlyMap<string, Folds>>(new Map());
  const fold = useCallback((entryId: string, next: Folds) => setFolds((all) => new Map(all).set(entryId, next)), []);

  // Opening a hit scrolls to it again, even if the address is the same.
  const shownHit = hit?.entryId === route.entry ? hit : null;
  // This must come before the row's own effect, which narrows the hold to the match if its body is already here.
  useLayoutEffect(() => {
    hold(addressed < 0 ? "end" : { index: addressed });
    if (!shownHit) return;
    setFolds(new Map());
    wantsFocus.current = true;
  }, [addressed, shownHit, hold]);

  // The row may be drawn some renders after it was asked for. A passive effect left over from an earlier render
  // could run after the key press, and would focus the row that is being left.
  useLayoutEffect(() => {
    const row = wantsFocus.current && scroller.current?.querySelector<HTMLElement>("[aria-current]");
    if (!row) return;
    wantsFocus.current = false;
    row.focus({ preventScroll: true });
  });

  function goTo(index: number): void {
    const row = rows[index];
    if (!row) return;
    // The toolbar's buttons keep the focus, so that they can be pressed again.
    wantsFocus.current = !document.activeElement?.closest(".transcript-bar");
    choose({ entry: row.entryId, call: callAtRow(rows, index) });
    hold({ index });
  }

  function goToEnd(): void {
    wantsFocus.current = scroller.current?.contains(document.activeElement) ?? false;
    choose({ entry: undefined, call: undefined });
    hold("end");
  }

  /** Steps start from the current row while it is in view, and else from what the user has scrolled to. */
  function origin(): number {
    const { startIndex = current, endIndex = current } = virtualizer.range ?? {};
    return current >= startIndex - 1 && current <= endIndex + 1 ? current : startIndex;
  }

  const actions = {
    j: () => goTo(origin() + 1),
    k: () => goTo(origin() - 1),
    n: () => goTo(adjacentRequest(rows, origin(), 1)),
    p: () => goTo(adjacentRequest(rows, origin(), -1)),
    Home: () => goTo(0),
    End: goToEnd,
    t: () => setTall(!tall),
  };

  useShortcuts(actions);

  const summary = useMemo(() => summarise(rows), [rows]);
  return (
    <div className="fill transcript" data-tall={tall}>
      <div className="transcript-bar">
        <span className="truncate muted">{summary}</span>
        <span className="transcript-keys faint">
          <kbd>J</kbd>
          <kbd>K</kbd> step <kbd>Enter</kbd> unfold
        </span>
        <BarButton label="First entry" shortcut="Home" onClick={actions.Home} icon={<ArrowUpToLine />} />
        <BarButton label="Previous request" shortcut="P" onClick={actions.p} icon={<ChevronUp />} />
        <BarButton label="Next request" shortcut="N" onClick={actions.n} icon={<ChevronDown />} />
        <BarButton label="Follow the latest" shortcut="End" onClick={actions.End} icon={<ArrowDownToLine />} />
        <BarButton
          label={tall ? "Show the timeline" : "Hide the timeline"}
          shortcut="T"
          onClick={actions.t}
          icon={tall ? <PanelTopOpen /> : <PanelTopClose />}
        />
      </div>
      {missing && <Notice tone="warning">The entry {route.entry} is not on this branch.</Notice>}
      <div className="transcript-scroller" ref={scroller}>
        <div role="feed" aria-label="Transcript" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ index, start }) => {
            const entryId = rows[index]?.entryId ?? "";
            return (
              <div key={index} data-index={index} ref={virtualizer.measureElement} style={{ top: start }}>
                <RowView
                  rows={rows}
                  index={index}
                  sessionKey={route.key}
                  cwd={cwd}
                  leaf={route.leaf}
                  current={index === current}
                  entry={index === addressed ? route.entry : undefined}
                  hit={index === addressed ? shownHit : null}
                  folds={folds.get(entryId)}
                  onFold={fold}
                  onHold={hold}
                />
              </div>
            );
          })}
        </div>
      </div>
    </div>
  );
}

interface BarButtonProps {
  label: string;
  shortcut: string;
  icon: ReactNode;
  onClick(): void;
}

function BarButton({ label, shortcut, icon, onClick }: BarButtonProps): ReactNode {
  return (
    <Button variant="icon" aria-label={label} title={`${label} (${shortcut})`} onClick={onClick}>
      {icon}
    </Button>
  );
}

function summarise(rows: TranscriptRow[]): string {
  const count = (kind: TranscriptRow["kind"]): number => rows.filter((row) => row.kind === kind).length;
  const results = rows.reduce((sum, row) => sum + row.resultIds.length, count("toolResult"));
  const [requests, replies] = [countOf(count("user"), "request"), countOf(count("assistant"), "reply", "replies")];
  return `${requests}, ${replies} and ${countOf(results, "tool result")} on this branch.`;
}
