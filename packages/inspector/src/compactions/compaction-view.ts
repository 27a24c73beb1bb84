import type { Survival } from "@plimsoll/core/compaction/survival";
import { promptTokens } from "@plimsoll/core/history/message";
import { sum } from "@plimsoll/core/usage/apportion";
import { piecesOf } from "@plimsoll/core/usage/attribution";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { largestKind, totalOf } from "@plimsoll/core/usage/tokens-by-kind";
import type { CompactionView, PromptSize, RefetchView } from "../api/compaction-views.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import { callPointOf } from "../session/call-point.ts";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import { UNRECORDED_PIECE } from "../session/request-pieces.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";
import { type CompactionSite, siteOf, sizesAt } from "./compaction-site.ts";
import { type Judgement, judge } from "./judgement.ts";

/** Of a user's message. The rest is a click away, in the transcript. */
const SHOWN_CHARACTERS = 400;

/** While Pi writes a session, the compaction on screen is asked for again after every entry. */
const lastJudged = new WeakMap<OpenSession, { key: string; judgement: Judgement }>();

export function compactionView(analysis: SessionAnalysis, entryId: string, leafId?: string): CompactionView {
  const site = siteOf(analysis, entryId, leafId);
  const { survival, summaryCost, ...judged } = judgementOf(analysis.session, site);
  const sizeOf = sizesAt(site.previousCall);
  const removed = new Map(site.nextCall?.removal?.pieces.map(({ piece, byKind }) => [piece.key, byKind]));
  const replaced = site.replaced.map((part) => {
    const byKind = removed.get(part.entry.id) ?? sizeOf(part);
    return { entryId: part.entry.id, kind: largestKind(byKind), label: part.entry.label, tokens: totalOf(byKind) };
  });
  const view = {
    ...judged,
    entryId,
    ...promptSizes(site),
    cost: { summary: summaryCost, cache: cacheCostOf(analysis, site) },
    replaced,
    messages: survival.messages.map((message) => ({ ...message, text: message.text.slice(0, SHOWN_CHARACTERS) })),
    files: survival.files,
    errors: survival.errors,
    values: survival.values,
    refetched: refetchedAfter(analysis, site, survival),
  };
  return { ...view, headline: headlineOf(view) };
}

function judgementOf(session: OpenSession, site: CompactionSite): Judgement {
  const key = `${site.record.id} ${site.nextCall?.number} ${site.nextCall?.plan?.layout.id}`;
  const last = lastJudged.get(session);
  const judgement = last?.key === key ? last.judgement : judge(session, site);
  lastJudged.set(session, { key, judgement });
  return judgement;
}

function promptSizes({
  previousCall,
  nextCall,
  replaced,
  kept,
  record,
}: CompactionSite): Pick<CompactionView, "before" | "after"> {
  const sizeOf = sizesAt(previousCall);
  const unrecorded = previousCall && piecesOf(previousCall.attribution).find(({ piece }) => piece === UNRECORDED_PIECE);
  const estimate = (parts: typeof kept): PromptSize => ({
    tokens: sum(parts.map((part) => totalOf(sizeOf(part)))) + totalOf(unrecorded?.byKind ?? {}),
    basis: "estimated",
    call: null,
  });
  const tail = kept.filter(({ entry, checkpoint }) => checkpoint || entry !== record);
  return {
    before: previousCall ? sizeOfCall(previousCall) : estimate([...replaced, ...tail]),
    after: nextCall ? sizeOfCall(nextCall) : estimate(kept),
  };
}

/** The miss falls on the first call that was billed, which need not be the next. */
function cacheCostOf(analysis: SessionAnalysis, { later }: CompactionSite): number {
  const billed = later.find(({ callNumber, spend }) => callNumber && spend && promptTokens(spend.usage) > 0);
  const miss = billed?.callNumber ? analysis.call(billed.callNumber).miss : undefined;
  return miss?.cause === "compaction" || miss?.cause === "fold" ? miss.cost : 0;
}

function sizeOfCall(call: AnalysedCall): PromptSize {
  const { tokens, basis, number } = callPointOf(call);
  return { tokens, basis, call: number };
}

function refetchedAfter(analysis: SessionAnalysis, { later }: CompactionSite, survival: Survival): RefetchView[] {
  const { session } = analysis;
  const lastCall = later.findLast(({ callNumber }) => callNumber)?.callNumber;
  const sizeOf = sizesAt(lastCall ? analysis.call(lastCall) : undefined);
  const messages = session.load(later).flatMap(({ message }) => message ?? []);
  const fetches = survival.refetchesIn(messages).map(({ path, entryId, share }) => {
    const entry = session.tree.get(entryId) as EntryRecord;
    const call = session.tree.get(entry.toolResult?.call?.entryId ?? "")?.callNumber ?? 0;
    const tokens = Math.round(share * totalOf(sizeOf({ entry, checkpoint: false, edit: null })));
    return { subject: path ?? entry.label, fetch: { entryId, call, tokens } };
  });
  return [...Map.groupBy(fetches, ({ subject }) => subject)]
    .map(([subject, ofSubject]) => ({
      subject,
      tokens: sum(ofSubject.map(({ fetch }) => fetch.tokens)),
      fetches: ofSubject.map(({ fetch }) => fetch),
    }))
    .sort((a, b) => b.tokens - a.tokens);
}

function headlineOf({
  messages,
  files,
  errors,
  values,
  refetched,
  unsourced,
}: Omit<CompactionView, "headline">): string {
  const lost = (items: { fate: string }[]): number => items.filter(({ fate }) => fate === "lost").length;
  const lostRequests = lost(messages.filter(({ slight }) => !slight));
  const counts = {
    file: lost(files),
    "open error": lost(errors.filter(({ resolved }) => !resolved)),
    "exact value": lost(values),
  };
  const losses = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? counted(count, noun) : []));
  if (lostRequests > 0) {
    // Only words are compared, so a summary may still give the sense of such a message.
    const which =
      messages.length === 1 ? "your only message" : `${whole(lostRequests)} of your ${whole(messages.length)} messages`;
    losses.push(`the wording of ${which}`);
  }
  const tokens = sum(refetched.map((refetch) => refetch.tokens));
  const outcome =
    losses.length > 0
      ? `This compaction lost ${new Intl.ListFormat("en-GB").format(losses)}`
      : "This compaction left a trace of every request, file, open error and exact value";
  const fetched = tokens > 0 ? `; the model fetched about ${counted(tokens, "token")} again` : "";
  const quoted =
    unsourced.length > 0 ? ` Its summary quotes ${counted(unsourced.length, "value")} with no source.` : "";
  return `${outcome}${fetched}.${quoted}`;
}
