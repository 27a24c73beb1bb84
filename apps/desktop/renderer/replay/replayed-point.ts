import type { ReplayedPoint } from "@plimsoll/inspector/api/replay-views";
import type { CallPoint } from "@plimsoll/inspector/api/session-views";

export function isReplayed(call: CallPoint | undefined): call is ReplayedPoint {
  return call !== undefined && "recordedTokens" in call;
}
