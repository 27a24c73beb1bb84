import { isKind, type Source } from "@plimsoll/core/memory/record";
import { growthOf, loadedTraits, whyUnloaded } from "@plimsoll/core/persona/growth";
import { readCore } from "@plimsoll/engine/persona/core-file";
import { actionsFor } from "./edits.ts";
import { type Held, type Holdings, heldBy } from "./holdings.ts";
import { rowOf } from "./memory-view.ts";
import type { RecordView, SessionName, SourceView } from "./memory-views.ts";
import { nameOf } from "./session-holding.ts";

export function recordView(holdings: Holdings, key: string, now: number): RecordView {
  const held = heldBy(holdings, key);
  const { record, sessionIds } = held;
  const holders = holdings.sessions.filter(({ events }) =>
    events.some(({ op, target }) => op === "add" && target === record.id),
  );
  const history = record.revisions.map(({ at, content, sources }, index) => ({
    number: index + 1,
    at,
    text: content.text,
    sources: sourceViews(holdings, sources),
  }));
  return {
    ...rowOf(held, now),
    content: record.content,
    reason: record.reason ?? null,
    supersededBy: record.supersededBy ?? null,
    acceptedBy: record.acceptedBy,
    project: record.scope.kind === "project" ? record.scope.path : null,
    sessions: sessionIds.length > 0 ? sessionIds.map((id) => sessionNamed(holdings, id)) : holders.map(nameOf),
    history: history.reverse(),
    evidence: evidenceViews(holdings, held),
    unsent: whyUnsent(holdings, held),
    actions: actionsFor(record, now),
  };
}

function sessionNamed({ sessions }: Holdings, id: string): SessionName {
  const session = sessions.find((each) => each.id === id);
  return session ? nameOf(session) : { key: null, id, title: `Session ${id.slice(0, 8)}` };
}

function sourceViews(holdings: Holdings, sources: readonly Source[]): SourceView[] {
  return sources.map((each) => ({ ...each, session: each.sessionId ? sessionNamed(holdings, each.sessionId) : null }));
}

function evidenceViews(holdings: Holdings, { record }: Held): RecordView["evidence"] {
  if (!isKind(record, "trait")) return [];
  const { supports, opposes } = record.content;
  return [...opposes, ...supports].flatMap((id) => {
    const evidence = holdings.state.records.get(id);
    if (!evidence || !isKind(evidence, "evidence")) return [];
    const { text, choice, saidAt: at } = evidence.content;
    const sources = sourceViews(holdings, evidence.revisions[0]?.sources ?? []);
    return { id, against: opposes.includes(id), text, choice, at, sources };
  });
}

function whyUnsent({ journals }: Holdings, { record, individual }: Held): string | null {
  const { persona, memory } = journals.settings;
  if (record.status !== "active") return null;
  if (individual && !persona.enabled) return "It is not sent, because persona.enabled is off.";
  const via = record.revisions[0]?.sources[0]?.via;
  if (record.scope.kind === "project" && via !== "inspector" && via !== "cli" && !memory.crossSession) {
    return "It does not reach the project's other sessions, because memory.crossSession is off.";
  }
  if (!journals.individual || !isKind(record, "trait")) return null;
  try {
    const [growth, core] = [growthOf(journals.individual.growth.read().events), readCore(journals.core)];
    if (loadedTraits(growth, core).some(({ id }) => id === record.id)) return null;
    return `It is not sent, because ${whyUnloaded(record, growth, core) ?? "older traits fill the budget"}.`;
  } catch (error) {
    return (error as Error).message;
  }
}
