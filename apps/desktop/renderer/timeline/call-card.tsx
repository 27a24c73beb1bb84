import type { CallPoint } from "@plimsoll/inspector/api/session-views";
import type { ReactNode } from "react";
import { Swatch } from "../components/swatch.tsx";
import { modelName } from "../format/names.ts";
import { formatCount, formatMoney } from "../format/numbers.ts";
import { formatDateTime } from "../format/time.ts";
import { isReplayed } from "../replay/replayed-point.ts";
import { KIND_LABELS, kindColor, kindShares } from "../theme/kinds.ts";
import { CurveKey } from "./curve-key.tsx";
import { MarkIcon } from "./mark-icon.tsx";
import { MARKS } from "./marks.ts";
import { CURVES } from "./plan-layers.ts";

const POINTER_GAP = 16;

/** The call under the pointer, on whichever side of it has room. */
export function CallCard({ call, x, chartWidth }: { call: CallPoint; x: number; chartWidth: number }): ReactNode {
  const side = x < chartWidth / 2 ? { left: x + POINTER_GAP } : { right: chartWidth - x + POINTER_GAP };
  return (
    <div className="floating call-card" style={side}>
      <p>
        <strong>Call {formatCount(call.number)}</strong>
        <span className="number faint">{formatDateTime(call.time)}</span>
      </p>
      <div className="truncate faint">{modelName(call.model)}</div>
      <hr />
      {kindShares(call.byKind)
        .toReversed()
        .map(({ kind, tokens }) => (
          <p key={kind}>
            <Swatch color={kindColor(kind)} />
            {KIND_LABELS[kind]}
            <span className="number">{formatCount(tokens)}</span>
          </p>
        ))}
      <hr />
      <p>
        Prompt, {call.basis}
        <strong className="number">{formatCount(call.tokens)}</strong>
      </p>
      <p>
        Read from cache <span className="number">{formatCount(call.cacheReadTokens)}</span>
      </p>
      <p>
        Reply <span className="number">{formatCount(call.outputTokens)}</span>
      </p>
      <p>
        Cost <span className="number">{formatMoney(call.cost)}</span>
      </p>
      {isReplayed(call) &&
        CURVES.map((curve) => (
          <p key={curve.field}>
            <CurveKey {...curve} />
            {curve.label} <span className="number">{formatCount(call[curve.field])}</span>
          </p>
        ))}
      {call.marks.length > 0 && <hr />}
      {call.marks.map((mark) => (
        <p key={mark}>
          <MarkIcon mark={mark} />
          <span className="call-card-mark">
            {mark === "fold" ? `folded because ${call.plan?.foldedBecause}` : MARKS[mark].singular}
          </span>
        </p>
      ))}
    </div>
  );
}
