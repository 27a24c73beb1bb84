import type { CallPoint, FindingView } from "@plimsoll/inspector/api/session-views";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { ShowMore } from "../components/show-more.tsx";
import { countOf, formatCount } from "../format/numbers.ts";
import { href } from "../routing/route.ts";
import { type Branch, CallLink } from "../session/call-link.tsx";

interface Place {
  calls: CallPoint[];
  branch: Branch;
}

export function Findings({ findings, ...place }: Place & { findings: FindingView[] }): ReactNode {
  return (
    <section>
      <h2 className="ruled-title">Findings {findings.length > 0 && <BasisLabel basis="estimated" />}</h2>
      {findings.length === 0 && <p className="cost-none">Nothing stands out on this branch.</p>}
      <ul className="plain-list">
        {findings.map((finding) => (
          <li key={`${finding.call} ${finding.title}`} className="finding">
            <h3>{finding.title}</h3>
            <p className="muted">{finding.detail}</p>
            <p className="run">
              <FindingLinks finding={finding} {...place} />
            </p>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** A finding is about items that its call held or, if it names that call's own reply, about calls. */
function FindingLinks({ finding: { call, entryIds }, calls, branch }: Place & { finding: FindingView }): ReactNode {
  const named = new Set(entryIds);
  const namedCalls = calls.filter(({ entryId }) => named.has(entryId)).map(({ number }) => number);
  if (namedCalls.includes(call)) {
    return (
      <ShowMore rows={namedCalls} first={12}>
        {(shown) => shown.map((number) => <CallLink key={number} branch={branch} call={number} />)}
      </ShowMore>
    );
  }
  return (
    <a className="link" href={href({ screen: "session", ...branch, call, only: entryIds.join(",") })}>
      {countOf(entryIds.length, "item")} at call {formatCount(call)}
    </a>
  );
}
