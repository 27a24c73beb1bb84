import type { OverviewGroup } from "@plimsoll/inspector/api/library-views";
import { type ReactNode, useState } from "react";
import { Button } from "../components/button.tsx";
import { formatCount, formatMoney, formatShare, formatTokens } from "../format/numbers.ts";
import { type Scope, scopeHref, scopeLabel } from "../sessions/session-scope.ts";

const FIRST_ROWS = 6;

interface GroupTableProps {
  by: Scope["by"];
  heading: string;
  groups: OverviewGroup[];
}

export function GroupTable({ by, heading, groups }: GroupTableProps): ReactNode {
  const [showAll, setShowAll] = useState(false);
  if (groups.length === 0) return null;
  const most = Math.max(...groups.map((group) => group.cost)) || 1;
  return (
    <section className="overview-groups" aria-label={`By ${by}`}>
      <table className="table">
        <thead>
          <tr>
            <th className="group-heading">{heading}</th>
            <th className="number group-spend">Cost</th>
            {["Sessions", "Calls", "Prompt", "Cache hits", "Output"].map((label) => (
              <th key={label} className="number group-figure">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {(showAll ? groups : groups.slice(0, FIRST_ROWS)).map((group) => (
            <tr key={group.name}>
              <th scope="row" className="truncate">
                <a href={scopeHref({ by, name: group.name })} title={group.name}>
                  {scopeLabel({ by, name: group.name })}
                </a>
                {scopeLabel({ by, name: group.name }) !== group.name && by === "project" && (
                  <span className="faint">{group.name}</span>
                )}
              </th>
              <td className="number">
                <div className="group-share">
                  <span>
                    <span style={{ width: `${(100 * group.cost) / most}%` }} />
                  </span>
                  {formatMoney(group.cost)}
                </div>
              </td>
              <td className="number muted">{formatCount(group.sessions)}</td>
              <td className="number muted">{formatCount(group.calls)}</td>
              <td className="number muted">{formatTokens(group.promptTokens)}</td>
              <td className="number muted">
                {group.promptTokens > 0 ? formatShare(group.cacheReadTokens, group.promptTokens) : "–"}
              </td>
              <td className="number muted">{formatTokens(group.outputTokens)}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {groups.length > FIRST_ROWS && (
        <Button variant="quiet" aria-expanded={showAll} onClick={() => setShowAll(!showAll)}>
          {showAll ? "Show fewer" : `Show all ${formatCount(groups.length)} ${by}s`}
        </Button>
      )}
    </section>
  );
}
