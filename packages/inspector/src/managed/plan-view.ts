import { isSent } from "@plimsoll/core/history/branch";
import { FOLD_CAUSES, manifestOf } from "@plimsoll/core/planner/manifest";
import { COLD_CALIBRATION } from "@plimsoll/core/tokens/calibration";
import { estimatePiece, type SizedPiece } from "@plimsoll/core/usage/piece";
import type { PlanView } from "../api/session-views.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { OpenSession } from "../session/open-session.ts";
import type { RequestPiece } from "../session/request-pieces.ts";
import { type PlannedCall, pieceOfItem } from "./planned-call.ts";

export function planViewOf({ budget, cause, calibration, exact, simulated }: PlannedCall): PlanView {
  const { target, soft, hard } = budget;
  const source = simulated ? "replay" : exact ? "journal" : "reconstructed";
  return { source, target, soft, hard, foldedBecause: cause ? FOLD_CAUSES[cause] : null, calibration };
}

const leftOutOfFold = new WeakMap<object, { failures: number; pieces: SizedPiece<RequestPiece>[] }>();

/** What a planned call left out, each with its size when it was last sent whole, or else an estimate. */
export function leftOutPieces(session: OpenSession, call: AnalysedCall, plan: PlannedCall): SizedPiece<RequestPiece>[] {
  const { branch, layout, length } = plan;
  // Between folds the list only gains failed replies and what an addition quotes, so a scrub seldom builds it again.
  const failures = branch.messages.slice(layout.fold?.length, length).filter((message) => !isSent(message)).length;
  const known = layout.fold && leftOutOfFold.get(layout);
  if (known && known.failures === failures) return known.pieces;

  const sizes = new Map<string, SizedPiece["byKind"]>();
  for (let removal = call.removal; removal; removal = removal.earlier) {
    for (const { piece, byKind } of removal.pieces)
      if (piece.part && !sizes.has(piece.key)) sizes.set(piece.key, byKind);
  }
  const pieces = manifestOf(branch, layout, call.model, length).leftOut.map((item) => {
    const piece = pieceOfItem(session, item, call.model);
    const byKind = sizes.get(item.key);
    return byKind ? { piece, byKind } : estimatePiece(piece, COLD_CALIBRATION);
  });
  if (layout.fold) leftOutOfFold.set(layout, { failures, pieces });
  return pieces;
}

export function planNotices({ plan, planLost }: AnalysedCall): string[] {
  if (planLost) {
    return [
      "Plimsoll planned this call, but its journal no longer gives the request. These items are reconstructed from the session file, as Pi alone would have sent them.",
    ];
  }
  if (!plan || plan.exact) return [];
  return [
    "These items are reconstructed: the session file no longer matches what Plimsoll sent. Another extension may have changed a message, or the file was edited.",
  ];
}
