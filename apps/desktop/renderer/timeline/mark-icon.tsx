import type { CallMark } from "@plimsoll/inspector/api/session-views";
import type { ReactNode } from "react";
import { MARKS } from "./marks.ts";

export function MarkIcon({ mark }: { mark: CallMark }): ReactNode {
  return (
    <svg width="11" height="11" viewBox="-5.5 -5.5 11 11" aria-hidden="true">
      <path d={MARKS[mark].path} fill={`var(${MARKS[mark].color})`} />
    </svg>
  );
}
