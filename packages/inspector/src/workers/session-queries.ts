import type { QueryInput, QueryName, QueryOutput } from "../api/queries.ts";
import type { Trial } from "../api/replay-views.ts";
import { compactionRows } from "../compactions/compaction-site.ts";
import { compactionView } from "../compactions/compaction-view.ts";
import { privacyPreview, privacyView, receivedText } from "../privacy/privacy-view.ts";
import { revealSecret, sentSecrets } from "../privacy/sent-secrets.ts";
import type { SessionPrivacy } from "../privacy/session-privacy.ts";
import type { typedLikenesses } from "../semantic/semantic-search.ts";
import { contextView } from "../session/context-view.ts";
import { costView } from "../session/cost-view.ts";
import { itemView } from "../session/item-view.ts";
import { type OpenSession, OpenSessions } from "../session/open-session.ts";
import { analysisOf, type SessionAnalysis } from "../session/session-analysis.ts";
import { sessionView } from "../session/session-view.ts";
import { switchesView } from "../switches/switch-list.ts";
import { transcriptBodiesOf, transcriptOf } from "../transcript/transcript.ts";
import type { JobCells } from "./jobs.ts";
import { catalogueIn } from "./thread-catalogue.ts";

/** Every query that requires a session's key. */
export type SessionQueryName = {
  [Name in QueryName]: "key" extends keyof QueryInput<Name>
    ? QueryInput<Name> extends { key: string }
      ? Name
      : never
    : never;
}[QueryName];

/** The listed file that a query's key names. */
export interface SessionTarget {
  key: string;
  path: string;
  synthetic: boolean;
  agentDir: string;
  /** The host's, which a desktop app takes from the user's shell. */
  env?: Record<string, string | undefined>;
  /** Set if the query is a job. */
  job?: JobCells;
}

/** What a query is about: the session, level with its file. */
interface Subject extends SessionTarget {
  session: OpenSession;
  analysis: SessionAnalysis;
}

type SessionQueries = {
  [Name in SessionQueryName]: (
    subject: Subject,
    input: QueryInput<Name>,
  ) => QueryOutput<Name> | Promise<QueryOutput<Name>>;
};

/** The queries about one session. They run on a thread of their own, which indexing never uses. */
const sessionQueries: SessionQueries = {
  session: ({ analysis, key, synthetic }, { leafId }) => sessionView(analysis, { key, synthetic }, leafId),
  context: async (subject, { call, withLeftOut, trial }) => {
    const view = contextView(await analysisShowing(subject, call, trial), call);
    return { ...view, trial, leftOut: withLeftOut ? view.leftOut : [] };
  },
  item: async (subject, { call, itemKey, trial }) =>
    itemView(await analysisShowing(subject, call, trial), call, itemKey),
  replay: async ({ analysis, agentDir, job }, { trial }) => {
    // The planner and the settings' schema are loaded only for a replay.
    const { replayView } = await import("../replay/replay-view.ts");
    const replay = (await import("../replay/session-replay.ts")).replayOf(analysis, agentDir, trial);
    return (await replay.finish(job)) ? replayView(replay) : null;
  },
  replayModels: ({ analysis }) =>
    [...analysis.catalogue.models.values()].map(({ key, contextWindow }) => ({ key, contextWindow })),
  cost: ({ analysis }, { leafId }) => costView(analysis, leafId),
  compactions: ({ session }, { leafId }) => compactionRows(session.tree.branchThrough(leafId)),
  compaction: ({ analysis }, { entryId, leafId }) => compactionView(analysis, entryId, leafId),
  switches: ({ analysis }, { leafId }) => switchesView(analysis, leafId),
  switchReport: async (subject, { entryId, leafId }) =>
    (await loadSwitchReport()).switchReport(await privacyIn(subject), entryId, leafId),
  whatIfSwitched: async (subject, { call, model }) =>
    (await loadSwitchReport()).whatIfSwitched(await privacyIn(subject), call, model),
  privacy: async (subject, { call, model }) => privacyView(await privacyIn(subject), call, model),
  privacyItem: async (subject, { call, model, itemKey }) =>
    receivedText(await privacyIn(subject), call, model, itemKey),
  privacyPreview: async (subject) => privacyPreview(await privacyIn(subject)),
  sentSecrets: async (subject) => sentSecrets(await privacyIn(subject)),
  revealSecret: async (subject, { id }) => revealSecret(await privacyIn(subject), id),
  retrieval: async ({ analysis, agentDir, env }, input) =>
    (await import("../retrieval/retrieval-view.ts")).retrievalView(analysis, agentDir, input, env),
  transcript: ({ session }, { leafId }) => transcriptOf(session, leafId),
  transcriptBodies: ({ session }, { entryIds, leafId }) => transcriptBodiesOf(session, entryIds, leafId),
};

/** The secret scanner and the planner are loaded only when they are needed. */
const loadSwitchReport = (): Promise<typeof import("../switches/switch-report.ts")> =>
  import("../switches/switch-report.ts");

async function privacyIn({ analysis, agentDir }: Subject): Promise<SessionPrivacy> {
  return (await import("../privacy/session-privacy.ts")).privacyOf(analysis, agentDir);
}

async function analysisShowing({ analysis, agentDir }: Subject, call: number, trial?: Trial): Promise<SessionAnalysis> {
  return trial
    ? (await import("../replay/session-replay.ts")).replayOf(analysis, agentDir, trial).analysisFor(call)
    : analysis;
}

const sessions = new OpenSessions();

/** Does ahead of time what the first query, or the first about the session at `path`, would otherwise wait for. */
export async function prepareSessionQueries(agentDir: string, path?: string): Promise<void> {
  const models = await catalogueIn(agentDir);
  if (path === undefined) return;
  const session = sessions.open(path);
  analysisOf(session, models, agentDir).callsOn(session.tree.branchThrough());
}

export async function searchLikenesses(
  { path, agentDir, env = {} }: SessionTarget,
  query: string,
): ReturnType<typeof typedLikenesses> {
  return (await import("../semantic/semantic-search.ts")).typedLikenesses(path, query, { agentDir, env }, sessions);
}

/** Returns JSON, which crosses to the main thread far faster than the objects would. */
export async function answerSessionQuery<Name extends SessionQueryName>(
  name: Name,
  input: QueryInput<Name>,
  target: SessionTarget,
): Promise<string> {
  const models = await catalogueIn(target.agentDir);
  const session = sessions.open(target.path);
  const subject = { ...target, session, analysis: analysisOf(session, models, target.agentDir) };
  return JSON.stringify(await sessionQueries[name](subject, input));
}
