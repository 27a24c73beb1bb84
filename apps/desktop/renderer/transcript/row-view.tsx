import type { ContentKind } from "@plimsoll/core/history/content-kind";
import type { RowBody, RowKind, TranscriptRow } from "@plimsoll/inspector/api/transcript-views";
import { Info } from "lucide-react";
import { type KeyboardEvent, memo, type ReactNode, useEffect, useMemo, useRef, useState } from "react";
import { useApi } from "../api/use-api.ts";
import { Notice } from "../components/states.tsx";
import { Swatch } from "../components/swatch.tsx";
import { formatCount, formatMoney, formatTokens } from "../format/numbers.ts";
import { formatDateTime } from "../format/time.ts";
import { href } from "../routing/route.ts";
import type { ChosenHit } from "../search/chosen-hit.ts";
import { kindColor } from "../theme/kinds.ts";
import { Part } from "./body-part.tsx";
import { Fold } from "./fold.tsx";
import type { Hold } from "./held-scroll.ts";
import { holdsMatch } from "./part-text.ts";
import { pageOf } from "./row-lookup.ts";
import { matchRanges, paintMarks, wordPattern } from "./word-marks.ts";

/** A row that is scrolled past sooner than this asks for no body. */
const FETCH_DELAY_MS = 30;

/** What the user has opened or closed in one row, by the part's place in it. */
export type Folds = Partial<Record<number | "all", boolean>>;

/** A `folded` row shows only its label until it is opened. */
const KINDS: Record<RowKind, { name: string; kind: ContentKind; folded?: true }> = {
  user: { name: "User", kind: "user" },
  assistant: { name: "Assistant", kind: "assistant" },
  system: { name: "System", kind: "system", folded: true },
  toolResult: { name: "Tool result", kind: "toolResult", folded: true },
  shell: { name: "Shell", kind: "user", folded: true },
  extension: { name: "Extension", kind: "other", folded: true },
  compaction: { name: "Compaction", kind: "summary", folded: true },
  branchSummary: { name: "Branch summary", kind: "summary", folded: true },
  event: { name: "Event", kind: "other", folded: true },
  unknown: { name: "Unknown entry", kind: "other", folded: true },
};

const time = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });

interface RowViewProps {
  rows: TranscriptRow[];
  index: number;
  sessionKey: string;
  cwd: string;
  leaf: string | undefined;
  current: boolean;
  /** The entry in the address and the search hit in it, on the row that shows them. */
  entry: string | undefined;
  hit: ChosenHit | null;
  folds: Folds | undefined;
  onFold(entryId: string, folds: Folds): void;
  onHold(hold: Hold): void;
}

export const RowView = memo(function RowView(props: RowViewProps): ReactNode {
  const { rows, index, sessionKey, cwd, leaf, current, entry, hit, folds = {}, onFold, onHold } = props;
  const row = rows[index] as TranscriptRow;
  const [settled, setSettled] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(true), FETCH_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  const input = { key: sessionKey, leafId: leaf, entryIds: pageOf(rows, index) };
  const page = useApi("transcriptBodies", input, { enabled: settled, keepPrevious: true });
  const body = page.data?.find(({ entryId }) => entryId === row.entryId);

  const content = useRef<HTMLDivElement>(null);
  const pattern = useMemo(() => wordPattern(hit?.words ?? []), [hit]);
  const scrolledTo = useRef<RegExp>(null);
  useEffect(() => {
    if (!pattern || !body || !content.current) return;
    const result = [...content.current.querySelectorAll<HTMLElement>("[data-entry]")].find(
      (element) => element.dataset.entry === entry,
    );
    const ranges = matchRanges(result ?? content.current, pattern);
    if (ranges[0] && scrolledTo.current !== pattern) {
      scrolledTo.current = pattern;
      onHold({ index, offset: ranges[0].getBoundingClientRect().top - content.current.getBoundingClientRect().top });
    }
    return paintMarks(ranges);
  });

  function foldOf(place: number, addressed: boolean): { open: boolean; onToggle(): void } {
    const open = folds[place] ?? folds.all ?? addressed;
    return { open, onToggle: () => onFold(row.entryId, { ...folds, [place]: !open }) };
  }

  function toggleAll(event: KeyboardEvent): void {
    if (event.key !== "Enter" || event.target !== event.currentTarget) return;
    onFold(row.entryId, { all: content.current?.querySelector('[aria-expanded="false"]') !== null });
    // Folding a tall row from inside it would leave the reader somewhere below.
    onHold({ index });
  }

  const { name, kind, folded } = KINDS[row.kind];
  const parts = body?.parts.map((part, place) => {
    const isResult = entry !== undefined && part.type === "toolCall" && part.result?.entryId === entry;
    const addressed = isResult || (entry === row.entryId && holdsMatch(part, pattern));
    const lone = folded && body.parts.length === 1;
    return <Part key={place} part={part} kind={row.kind} cwd={cwd} {...foldOf(place, addressed || lone === true)} />;
  });
  return (
    <article
      className="transcript-row"
      data-kind={row.kind}
      data-continues={row.kind === "assistant" && rows[index - 1]?.kind === "assistant"}
      aria-label={row.call === null ? name : `Call ${row.call}`}
      aria-posinset={index + 1}
      aria-setsize={rows.length}
      aria-current={current || undefined}
      aria-busy={!body}
      tabIndex={current ? 0 : -1}
      onKeyDown={toggleAll}
    >
      <div className="row-speaker">
        <Swatch color={kindColor(kind)} />
        {name}
      </div>
      <div className="row-content" ref={content}>
        {!parts?.length ? (
          <p className="truncate muted">
            {body?.reply ? body.reply.outcome === "complete" && "An empty reply" : row.label}
          </p>
        ) : folded ? (
          <Fold summary={<span className="truncate">{row.label}</span>} {...foldOf(-1, pattern !== null)}>
            {parts}
          </Fold>
        ) : (
          parts
        )}
        {body?.reply && <Outcome reply={body.reply} />}
        {body && body.notices.length > 0 && (
          <p className="row-remark">
            <Info />
            {body.notices.join(" ")}
          </p>
        )}
        {page.error && !body && <Notice tone="danger">{page.error.message}</Notice>}
      </div>
      <div className="row-facts number">
        {row.call === null ? (
          row.time > 0 && <time title={formatDateTime(row.time)}>{time.format(row.time)}</time>
        ) : (
          <a
            href={href({ screen: "session", key: sessionKey, tab: "context", call: row.call, leaf })}
            title={`See what this call contained\n${body?.reply?.model ?? ""}\n${formatDateTime(row.time)}`}
          >
            <span className="link">Call {formatCount(row.call)}</span>
            <span>{body?.reply?.promptTokens ? formatTokens(body.reply.promptTokens) : null}</span>
            <span>{body?.reply?.cost ? formatMoney(body.reply.cost) : null}</span>
          </a>
        )}
      </div>
    </article>
  );
});

function Outcome({ reply }: { reply: NonNullable<RowBody["reply"]> }): ReactNode {
  if (reply.outcome === "complete") return null;
  const failed = reply.outcome === "error";
  return (
    <p className="row-outcome" data-tone={failed ? "danger" : "warning"}>
      <strong>{failed ? "Failed" : "Stopped"}</strong> {reply.errorMessage}
    </p>
  );
}
