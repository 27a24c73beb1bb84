import type { CandidateView } from "@plimsoll/inspector/retrieval/retrieval-views";
import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Badge } from "../components/badge.tsx";
import { Button } from "../components/button.tsx";
import { KindIcon } from "../components/kind-icon.tsx";
import { formatCount, formatShare } from "../format/numbers.ts";
import type { SessionRoute } from "../routing/route.ts";
import { Marked } from "../search/marked.tsx";
import { EntryLink } from "../session/entry-link.tsx";

const BADGES = {
  chosen: { label: "Chosen", tone: "success" },
  inContext: { label: "In context", tone: "accent" },
  outdated: { label: "Outdated", tone: "warning" },
  noRoom: { label: "No room", tone: "warning" },
  weak: { label: "Weak", tone: "neutral" },
} as const;

/** A closed row starts this many characters before its first match. */
const LEAD = 40;

export function CandidateRow({ candidate, route }: { candidate: CandidateView; route: SessionRoute }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const { heading, excerpt, matches, verdict, reason } = candidate;
  return (
    <li className="candidate">
      <div className="candidate-heading">
        <Button
          variant="icon"
          aria-label={`Whole excerpt of ${heading}`}
          aria-expanded={isOpen}
          onClick={() => setOpen(!isOpen)}
        >
          <ChevronRight className="disclosure" />
        </Button>
        <KindIcon kind={candidate.kind} />
        <EntryLink from={route} entryId={candidate.entryId} title={heading}>
          {heading}
        </EntryLink>
        {candidate.wasRetrieved && (
          <Badge title="The plan brought this back for the call's own request">In the plan</Badge>
        )}
        <Badge tone={BADGES[verdict].tone} title={reason}>
          {BADGES[verdict].label}
        </Badge>
      </div>
      <p className="candidate-excerpt" data-open={isOpen}>
        <Marked snippet={excerpt} matches={matches} lead={isOpen ? excerpt.length : LEAD} />
      </p>
      <Signals candidate={candidate} />
      {isOpen && <p className="candidate-reason muted">{reason}.</p>}
    </li>
  );
}

function Signals({ candidate: { score, signals, tokens } }: { candidate: CandidateView }): ReactNode {
  const rows: [string, string | false | undefined][] = [
    ["Score", score.toFixed(2)],
    ["Exact", signals.exact.length > 0 && signals.exact.join(", ")],
    ["BM25", signals.bm25.toFixed(2)],
    ["Neighbours", signals.neighbours > 0 && `+${signals.neighbours.toFixed(2)}`],
    ["Recency", `×${signals.boost.toFixed(2)}`],
    ["Similarity", signals.similarity?.toFixed(2)],
    ["Stands out", signals.standout !== null && `${signals.standout.toFixed(1)}σ`],
    ["Coverage", formatShare(signals.coverage, 1)],
    ["Tokens", formatCount(tokens)],
  ];
  return (
    <dl className="candidate-signals">
      {rows.map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
