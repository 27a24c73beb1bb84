import type { Compaction, SummaryGraph, SummaryNode } from "@plimsoll/core/compaction/graph";
import { linesOf } from "@plimsoll/core/compaction/prose-lines";
import { quotedValues, sourceCheck } from "@plimsoll/core/compaction/quoted-values";
import { failureNotice } from "@plimsoll/core/compaction/stored-run";
import { type Survival, survivalOf } from "@plimsoll/core/compaction/survival";
import { bareValue } from "@plimsoll/core/compaction/survival-values";
import type { Message } from "@plimsoll/core/history/message";
import { requestParts } from "@plimsoll/core/planner/request";
import { counted } from "@plimsoll/core/usage/figures";
import { messageOfPart } from "@plimsoll/pi/session/context";
import type { Entry } from "@plimsoll/pi/session/entry";
import { summaryGraphOf } from "@plimsoll/pi/session/summary-graph";
import type { CompactionView } from "../api/compaction-views.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import { isSystemPart, type Part } from "../session/request-pieces.ts";
import type { CompactionSite } from "./compaction-site.ts";

/** Well under the length past which the renderer shows Markdown as plain text. */
const PASSAGE_CHARACTERS = 5000;

/** The part of a compaction's view that needs the text of the history, and that later entries do not change. */
export interface Judgement extends Pick<CompactionView, "author" | "passages" | "nodes" | "unsourced" | "notices"> {
  /** What the summariser's calls cost, where that was recorded. */
  summaryCost: number | null;
  survival: Survival;
}

export function judge(session: OpenSession, site: CompactionSite): Judgement {
  const entries = session.load(site.path);
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const messagesOf = (parts: Part[]): Message[] =>
    parts.flatMap(({ entry, checkpoint, edit }) => {
      const body = byId.get(entry.id) as Entry;
      return messageOfPart({ entry: body, checkpoint, edit: (edit && byId.get(edit.id)) ?? null }) ?? [];
    });
  const own = entries.at(-1);
  const summary = own?.type === "compaction" ? own.summary : "";
  const history = entries.flatMap(({ message }) => message ?? []);
  const inContext = new Set([...site.replaced, ...site.kept].map(({ entry }) => entry.id));
  const graph = summaryGraphOf(entries);
  const compaction = graph.compactions.at(-1) as Compaction;
  const nodes = nodesUnder(graph, compaction.rootId);
  return {
    author: authorOf(compaction, own?.raw.fromHook === true, nodes[0]?.model),
    passages: passagesOf(summary),
    nodes,
    summaryCost:
      site.record.spend?.usage.cost.total ?? (compaction.origin === "plimsoll" ? compaction.run.cost : null) ?? null,
    unsourced: unsourcedIn(claimsOf(summary, compaction), history),
    notices: [...noticesOf(compaction, graph), ...foldNotices(site)],
    survival: survivalOf({
      replaced: messagesOf(site.replaced),
      earlier: history.filter(({ role, id }) => role === "user" && !inContext.has(id)),
      summary,
      tail: messagesOf(site.kept.filter((part) => !isSystemPart(part) && part.entry !== site.record)),
      folds: { before: plannedAt(site.previousCall, []), after: plannedAt(site.nextCall, site.later) },
      cwd: session.read.header?.cwd ?? "",
    }),
  };
}

/** What a planned request held, but for the messages that came after the compaction. */
function plannedAt(call: AnalysedCall | undefined, later: readonly EntryRecord[]): Message[] {
  if (!call?.plan) return [];
  const { branch, layout, length } = call.plan;
  const newer = new Set(later.map(({ id }) => id));
  return requestParts(branch, layout, length).flatMap(({ message }) =>
    message.role === "system" || newer.has(message.id) ? [] : message,
  );
}

function foldNotices({ previousCall, nextCall }: CompactionSite): string[] {
  const isUnknown = nextCall ? nextCall.planLost : previousCall?.plan !== undefined;
  return isUnknown ? ["The next request's fold is not known, and may hold some of what is listed as lost."] : [];
}

/** The part of a summary that a model may have written. Ours open with fixed words, before their first heading. */
function claimsOf(summary: string, compaction: Compaction): string {
  if (compaction.origin !== "plimsoll") return summary;
  return compaction.run.method === "plain" ? "" : summary.slice(Math.max(0, summary.search(/^## /m)));
}

/** Cuts only between blocks, so each passage is Markdown by itself. */
function passagesOf(summary: string): string[] {
  const starts = [0];
  let followsBlank = false;
  for (const { text, start, kind } of linesOf(summary)) {
    const opensBlock = followsBlank && kind === "prose" && /^\S/.test(text);
    if (opensBlock && start - (starts.at(-1) ?? 0) > PASSAGE_CHARACTERS) starts.push(start);
    followsBlank = text === "";
  }
  return starts.map((start, index) => summary.slice(start, starts[index + 1]));
}

function unsourcedIn(summary: string, history: Message[]): string[] {
  const isInSource = sourceCheck(history);
  const values = quotedValues(summary, (value) => isInSource(bareValue(value)));
  return [...new Set(values.flatMap(({ value, inSource }) => (inSource ? [] : value)))];
}

/** As a tree: a node with two parents stands under the first. */
function nodesUnder({ nodes }: SummaryGraph, rootId: string): SummaryNode[] {
  const found: SummaryNode[] = [];
  const ids = new Set([rootId]);
  for (const id of ids) {
    const node = nodes.get(id);
    if (node) found.push({ ...node, children: node.children.filter((child) => !ids.has(child) && ids.add(child)) });
  }
  return found;
}

function authorOf(compaction: Compaction, fromExtension: boolean, model: string | undefined): string {
  if (compaction.origin === "plimsoll" && compaction.run.method === "plain") return "Plimsoll, without a model";
  const author = { plimsoll: "Plimsoll", ds4: "DS4", runtime: fromExtension ? "an extension" : "Pi" }[
    compaction.origin
  ];
  return model ? `${author}, with ${model}` : author;
}

function noticesOf(compaction: Compaction, { problems }: SummaryGraph): string[] {
  const notices = problems.filter(({ entryId }) => entryId === compaction.entryId).map(({ message }) => message);
  if (compaction.origin !== "plimsoll") return notices;
  const [failure, { unquoted }] = [failureNotice(compaction.run), compaction.run];
  if (failure) notices.push(failure);
  if (unquoted > 0) notices.push(`Plimsoll took the quoting off ${counted(unquoted, "value")} that had no source.`);
  return notices;
}
