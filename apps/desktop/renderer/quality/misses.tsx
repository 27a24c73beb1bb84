import "./misses.css";
import type { MissView, Side } from "@plimsoll/inspector/api/quality-views";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "../components/badge.tsx";
import { BasisLabel } from "../components/basis-label.tsx";
import { SegmentedControl } from "../components/segmented-control.tsx";
import { Select } from "../components/select.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { formatCount } from "../format/numbers.ts";
import { href, type SessionRoute } from "../routing/route.ts";
import { choose } from "../routing/router.ts";
import { EntryLink } from "../session/entry-link.tsx";
import { Scoring, useScoring } from "./scoring.tsx";

const FIRST_ROWS = 8;

const SIDES = [
  { value: "recorded", label: "Recorded" },
  { value: "replay", label: "Plimsoll" },
] as const;

/** Rereads are listed apart, because evidence recall does not count them. */
const KINDS = [
  { value: "", label: "All evidence" },
  { value: "edit", label: "Edits" },
  { value: "path", label: "Paths" },
  { value: "command", label: "Commands" },
  { value: "identifier", label: "Identifiers" },
  { value: "reread", label: "Files read again" },
] as const;

export function Misses({ route, side }: { route: SessionRoute; side: Side }): ReactNode {
  const job = useScoring("qualityMisses", { of: route.key, side });
  const kind = KINDS.find(({ value }) => value === route.missed)?.value ?? "";
  return (
    <section className="quality-misses" aria-label="Misses">
      <div className="quality-heading">
        <h2 className="quality-title">Misses</h2>
        <SegmentedControl
          label="Whose misses"
          value={side.kind}
          options={SIDES}
          onChange={(value) => choose({ side: value === "recorded" ? value : undefined, miss: undefined })}
        />
        <BasisLabel basis={side.kind === "recorded" ? "estimated" : "simulated"} />
        <Select label="Kind of miss" value={kind} options={KINDS} onChange={(missed) => choose({ missed })} />
      </div>
      <Scoring job={job}>
        {({ output: { misses, figures } }) => {
          const rows = misses
            .map((miss, index) => ({ miss, number: String(index + 1) }))
            .filter(({ miss }) => (kind ? miss.kind === kind : miss.kind !== "reread"));
          if (rows.length === 0) {
            const isMeasured = figures.rates[kind || "evidence"].value !== null;
            return (
              <p className="spread quality-offer muted">
                {isMeasured ? "Nothing was missed." : "Not measured: no reply used any."}
              </p>
            );
          }
          const chosen = rows.findIndex(({ number }) => number === route.miss);
          return (
            <ShowMore key={kind} rows={rows} first={Math.max(FIRST_ROWS, chosen + 1)}>
              {(shown) => (
                <ol className="plain-list">
                  {shown.map((row) => (
                    <MissRow key={row.number} {...row} route={route} side={side} />
                  ))}
                </ol>
              )}
            </ShowMore>
          );
        }}
      </Scoring>
    </section>
  );
}

function reveal(detail: HTMLElement | null): void {
  detail?.parentElement?.scrollIntoView({ block: "nearest" });
}

interface MissRowProps {
  miss: MissView;
  number: string;
  route: SessionRoute;
  side: Side;
}

function MissRow({ miss, number, route, side }: MissRowProps): ReactNode {
  const { call, entryId, kind, path, lost, lostCount, usedCount } = miss;
  const isOpen = route.miss === number;
  const atCall: SessionRoute = { ...route, leaf: entryId, call, item: undefined };
  return (
    <li>
      <button
        type="button"
        className="choice"
        aria-expanded={isOpen}
        onClick={() => choose({ miss: isOpen ? undefined : number })}
      >
        <ChevronRight className="disclosure" />
        <span className="number">Call {formatCount(call)}</span>
        <Badge>{kind}</Badge>
        <code className="truncate">{path ?? lost.map(({ text }) => text).join(", ")}</code>
        <span className="number faint">
          {formatCount(lostCount)} of {formatCount(usedCount)} not shown
        </span>
      </button>
      {isOpen && (
        <div ref={reveal} className="quality-lost">
          <p>
            <a
              className="link"
              href={href({ ...atCall, tab: "context", view: side.kind === "replay" ? "plimsoll" : undefined })}
            >
              What the call held
            </a>
            <EntryLink from={atCall} entryId={entryId}>
              The reply that used it
            </EntryLink>
          </p>
          <ul className="plain-list">
            {[...lost.entries()].map(([index, { text, entryId: source }]) => (
              <li key={index}>
                <code>{text}</code>
                {source !== lost[index - 1]?.entryId && (
                  <EntryLink from={atCall} entryId={source}>
                    Last seen here
                  </EntryLink>
                )}
              </li>
            ))}
          </ul>
          {lostCount > lost.length && <p className="faint">And {formatCount(lostCount - lost.length)} more.</p>}
        </div>
      )}
    </li>
  );
}
