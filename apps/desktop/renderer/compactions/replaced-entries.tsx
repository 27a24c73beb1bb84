import type { ReplacedEntry } from "@plimsoll/inspector/api/compaction-views";
import { type ReactNode, useMemo } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { KindIcon } from "../components/kind-icon.tsx";
import { shortLabel } from "../context/short-label.ts";
import type { Branch } from "../cost/call-link.tsx";
import { countOf, formatCount, formatTokens } from "../format/numbers.ts";
import { VirtualRows } from "../sessions/virtual-rows.tsx";
import { EntryLink } from "./entry-link.tsx";

const ROW_HEIGHT = 28;

export function ReplacedEntries({ entries, branch }: { entries: ReplacedEntry[]; branch: Branch }): ReactNode {
  const rows = useMemo(() => entries.map((entry) => ({ ...entry, key: entry.entryId, type: "entry" })), [entries]);
  const tokens = entries.reduce((total, entry) => total + entry.tokens, 0);
  return (
    <section className="context-pane replaced-entries" aria-label="Replaced">
      <div className="pane-bar">
        <h2>Replaced</h2>
        <span className="truncate muted">
          {countOf(entries.length, "entry", "entries")} · {formatTokens(tokens)} <BasisLabel basis="estimated" />
        </span>
      </div>
      <VirtualRows label="Replaced entries" rows={rows} rowHeight={ROW_HEIGHT}>
        {({ entryId, kind, label, tokens }, tabIndex) => (
          <EntryLink className="item-line" branch={branch} entryId={entryId} tabIndex={tabIndex} title={label}>
            <KindIcon kind={kind} />
            <span className="truncate item-label">{shortLabel(label)}</span>
            <span className="number">{formatCount(tokens)}</span>
          </EntryLink>
        )}
      </VirtualRows>
    </section>
  );
}
