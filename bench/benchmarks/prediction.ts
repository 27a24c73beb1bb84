import { basename } from "node:path";
import { estimateTokens } from "@earendil-works/pi-coding-agent";
import { promptTokens } from "@plimsoll/core/history/message";
import { sum } from "@plimsoll/core/usage/apportion";
import { piecesOf } from "@plimsoll/core/usage/attribution";
import { counted } from "@plimsoll/core/usage/figures";
import type { AnalysedCall } from "@plimsoll/inspector/session/call-analysis";
import { OpenSession } from "@plimsoll/inspector/session/open-session";
import { hasFailed, type RequestPiece } from "@plimsoll/inspector/session/request-pieces";
import { SessionAnalysis } from "@plimsoll/inspector/session/session-analysis";
import { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import { type Benchmark, percentile, type Row } from "../benchmark.ts";

/** One billed call's relative errors. */
interface Errors {
  ours: number;
  /** Pi's characters/4 over the whole request. */
  quarters: number;
  /** The same, corrected by how far off it was on the last billed call. */
  anchored: number;
  afterCompaction: boolean;
}

function quarterCounter(session: OpenSession): (piece: RequestPiece) => number {
  const counts = new Map<string, number>();
  return ({ key, part }) => {
    if (!part || hasFailed(part.entry)) return 0;
    const version = `${key} ${part.edit?.id}`;
    const message = counts.has(version) ? null : session.messageOf(part);
    // Our messages have Pi's shape, but for notes, which it sends as the user's.
    const piMessage: unknown = message?.role === "note" ? { ...message, role: "user" } : message;
    if (piMessage) counts.set(version, estimateTokens(piMessage as Parameters<typeof estimateTokens>[0]));
    return counts.get(version) ?? 0;
  };
}

function errorsIn(path: string): Errors[] {
  const session = new OpenSession(path);
  const analysis = new SessionAnalysis(session, new Catalogue(new Map()));
  const count = quarterCounter(session);
  const carried = new Map<AnalysedCall | undefined, { correction: number; compacted: boolean }>();
  return session.calls.flatMap((_, index) => {
    const call = analysis.call(index + 1);
    const before = carried.get(call.previous) ?? { correction: 0, compacted: false };
    const afterCompaction = before.compacted || call.compacted;
    const correction = afterCompaction ? 0 : before.correction;
    const quarters = sum(piecesOf(call.attribution).map(({ piece }) => count(piece)));
    const reported = promptTokens(call.usage);
    carried.set(
      call,
      reported ? { correction: reported - quarters, compacted: false } : { correction, compacted: afterCompaction },
    );
    if (!reported) return [];
    const error = (tokens: number): number => Math.abs(tokens / reported - 1);
    return {
      ours: error(call.predicted),
      quarters: error(quarters),
      anchored: error(quarters + correction),
      afterCompaction,
    };
  });
}

function rowOf(work: string, errors: readonly Errors[], share: number, target: number): Row[] {
  if (errors.length === 0) return [];
  const at = (method: "ours" | "quarters" | "anchored"): number =>
    100 *
    percentile(
      errors.map((each) => each[method]),
      share,
    );
  const anchored = share < 1 ? `; anchored on the last usage: ${at("anchored").toFixed(2)}%` : "";
  return [
    {
      work: `${work} (${counted(errors.length, "call")})`,
      peer: `Characters/4: ${at("quarters").toFixed(1)}%${anchored}`,
      ours: `${at("ours").toFixed(2)}%`,
      target: `within ${target}%`,
      met: at("ours") <= target,
    },
  ];
}

export const run: Benchmark = async ({ sessions }) =>
  sessions.flatMap((path) => {
    const errors = errorsIn(path);
    const compacted = errors.filter(({ afterCompaction }) => afterCompaction);
    return [
      ...rowOf(`Predicted call size, error at p95: ${basename(path)}`, errors, 0.95, 0.5),
      ...rowOf("The same, worst first call after a compaction", compacted, 1, 5),
    ];
  });
