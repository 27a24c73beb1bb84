import type { CompactionView, RefetchView } from "@plimsoll/inspector/api/compaction-views";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useMemo } from "react";
import { Badge } from "../components/badge.tsx";
import { BasisLabel } from "../components/basis-label.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { shortLabel } from "../context/short-label.ts";
import { countOf, formatCount, formatTokens } from "../format/numbers.ts";
import type { Branch } from "../session/call-link.tsx";
import { EntryLink } from "../session/entry-link.tsx";
import { STANDINGS, type SurvivalGroup, survivalGroups } from "./survival-groups.ts";

const FIRST_ROWS = 30;
const TONES = { lost: "danger", partly: "warning", kept: "success", aside: "neutral" } as const;

export function SurvivalPane({ view, branch }: { view: CompactionView; branch: Branch }): ReactNode {
  const groups = useMemo(() => survivalGroups(view), [view]);
  const { unsourced, refetched } = view;
  const tokens = refetched.reduce((total, refetch) => total + refetch.tokens, 0);
  return (
    <section className="pane" aria-label="What survived">
      <div className="spread pane-bar">
        <h2>What survived</h2>
        <BasisLabel basis="estimated" />
      </div>
      <div className="pane-content survival">
        {groups.map((group) => (
          <Group key={group.title} group={group} branch={branch} />
        ))}
        <Part title="Quoted, no source" rows={unsourced} tally={countOf(unsourced.length, "value")}>
          {(value) => (
            <li key={value} className="survival-row">
              <code>{value}</code>
            </li>
          )}
        </Part>
        <Part title="Fetched again" rows={refetched} tally={countOf(tokens, "token")} open>
          {(refetch) => <Refetched key={refetch.subject} refetch={refetch} branch={branch} />}
        </Part>
      </div>
    </section>
  );
}

interface PartProps<Row> {
  title: string;
  rows: Row[];
  tally: ReactNode;
  open?: boolean;
  children(row: Row): ReactNode;
}

function Part<Row>({ title, rows, tally, open, children }: PartProps<Row>): ReactNode {
  if (rows.length === 0) {
    return (
      <div className="survival-title">
        <h3>{title}</h3>
        <span className="faint">none</span>
      </div>
    );
  }
  return (
    <details open={open} aria-label={title}>
      <summary className="survival-title">
        <ChevronRight className="disclosure" />
        <h3>{title}</h3>
        {tally}
      </summary>
      <ShowMore rows={rows} first={FIRST_ROWS}>
        {(shown) => <ul className="plain-list">{shown.map((row) => children(row))}</ul>}
      </ShowMore>
    </details>
  );
}

function Group({
  group: { title, literal, labels, rows },
  branch,
}: {
  group: SurvivalGroup;
  branch: Branch;
}): ReactNode {
  const counts = STANDINGS.map((standing) => ({
    standing,
    count: rows.filter((row) => row.standing === standing).length,
  })).filter(({ count }) => count > 0);
  const words = counts
    .map(({ standing, count }) => `${formatCount(count)} ${labels[standing].toLowerCase()}`)
    .join(" · ");
  const tally = (
    <>
      <span className="truncate" title={words}>
        {words}
      </span>
      <span className="survival-meter">
        {counts.map(({ standing, count }) => (
          <span key={standing} data-standing={standing} style={{ flexGrow: count }} />
        ))}
      </span>
    </>
  );
  return (
    <Part title={title} rows={rows} tally={tally}>
      {({ entryId, text, standing, notes, echo }) => (
        <li key={`${entryId} ${text}`}>
          <EntryLink className="survival-row" from={branch} entryId={entryId}>
            <span className="survival-text" title={text}>
              <span className="two-lines">{literal ? <code>{shortLabel(text)}</code> : text}</span>
              {echo && (
                <q className="two-lines" title={echo}>
                  {echo.replace(/^(?:[-*#]+|\d+\.) |\*\*|`/g, "")}
                </q>
              )}
              {notes.length > 0 && <small>{notes.join(" · ")}</small>}
            </span>
            <Badge tone={TONES[standing]}>{labels[standing]}</Badge>
          </EntryLink>
        </li>
      )}
    </Part>
  );
}

function Refetched({
  refetch: { subject, tokens, fetches },
  branch,
}: {
  refetch: RefetchView;
  branch: Branch;
}): ReactNode {
  return (
    <li className="survival-row">
      <div className="survival-text">
        <code className="two-lines" title={subject}>
          {shortLabel(subject)}
        </code>
        <div className="refetch-calls">
          {fetches.length === 1 ? "Call" : "Calls"}
          {[...Map.groupBy(fetches, ({ call }) => call)].map(([call, ofCall]) => (
            <EntryLink
              key={call}
              className="link number"
              from={branch}
              entryId={ofCall[0]?.entryId ?? ""}
              aria-label={`Call ${call}`}
              title={countOf(
                ofCall.reduce((total, fetch) => total + fetch.tokens, 0),
                "token",
              )}
            >
              {formatCount(call)}
            </EntryLink>
          ))}
        </div>
      </div>
      <span className="number muted">{formatTokens(tokens)}</span>
    </li>
  );
}
