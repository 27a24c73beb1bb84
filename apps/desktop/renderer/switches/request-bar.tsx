import type { ModelFacts, RequestSize } from "@plimsoll/inspector/switches/switch-views";
import type { ReactNode } from "react";
import { BasisLabel } from "../components/basis-label.tsx";
import { countOf, formatShare } from "../format/numbers.ts";
import { href, type SessionRoute } from "../routing/route.ts";
import { KIND_LABELS, kindColor, kindShares } from "../theme/kinds.ts";

interface RequestBarProps {
  request: RequestSize;
  model: ModelFacts;
  /** The tokens that the full width stands for, so that bars side by side can be compared. */
  scale: number;
  route: SessionRoute;
}

/** A request against its model's window. What passes the window's end is hatched. */
export function RequestBar({ request, model, scale, route: { key, leaf } }: RequestBarProps): ReactNode {
  const { tokens, byKind, basis, call } = request;
  const size = countOf(tokens, "token");
  const window = model.limits?.window;
  const share = (part: number): string => `${(100 * part) / Math.max(1, scale)}%`;
  return (
    <>
      <p className="run">
        <strong className="number">
          {call === null ? (
            size
          ) : (
            <a className="link" title={`Show call ${call}`} href={href({ screen: "session", key, leaf, call })}>
              {size}
            </a>
          )}
        </strong>
        {window && <span className="muted number">{formatShare(tokens, window)} of the window</span>}
        <BasisLabel basis={basis} />
      </p>
      <div className="request-bar" aria-hidden="true">
        {kindShares(byKind).map(({ kind, tokens: part }) => (
          <span
            key={kind}
            title={`${KIND_LABELS[kind]}: ${countOf(part, "token")}`}
            style={{ width: share(part), background: kindColor(kind) }}
          />
        ))}
        {window && window < scale && <i title="Past the end of the window" style={{ left: share(window) }} />}
      </div>
    </>
  );
}
