import type { ReplacedEntry } from "@plimsoll/inspector/api/compaction-views";
import { type ReactNode, useMemo } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { KindIcon } from "../components/kind-icon.tsx";
import { VirtualRows } from "../components/virtual-rows.tsx";
import { shortLabel } from "../context/short-label.ts";
import { countOf, formatCount, formatTokens } from "../format/numbers.ts";
import type { Branch } from "../session/call-link.tsx";
import { EntryLink } from "../session/entry-link.tsx";

const ROW_HEIGHT = 28;

export function ReplacedEntries({ entries, branch }: { entries: ReplacedEntry[]; branch: Branch }): ReactNode {
  const rows = useMemo(() => entries.map((entry) => ({ ...entry, key: entry.entryId })), [entries]);
  const tokens = entries.reduce((total, entry) => total + entry.tokens, 0);
  return (
    <section className="pane replaced-entries" aria-label="Replaced">
      <div className="spread pane-bar">
        <h2>Replaced</h2>
        <span className="truncate muted">
          {countOf(entries.length, "entry", "entries")} · {formatTokens(tokens)} <BasisLabel basis="estimated" />
        </span>
      </div>
      <VirtualRows label="Replaced entries" rows={rows} rowHeight={ROW_HEIGHT}>
        {({ entryId, kind, label, tokens }, tabIndex) => (
          <EntryLink className="choice item-line" from={branch} entryId={entryId} tabIndex={tabIndex} title={label}>
            <KindIcon kind={kind} />
            <span className="truncate item-label">{shortLabel(label)}</span>
            <span className="number">{formatCount(tokens)}</span>
          </EntryLink>
        )}
      </VirtualRows>
    </section>
  );
}
