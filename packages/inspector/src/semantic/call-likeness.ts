import { setTimeout as delay } from "node:timers/promises";
import type { Settings } from "@plimsoll/core/config/schema";
import type { LikenessOf } from "@plimsoll/core/retrieval/fusion";
import type { HistoryDocument } from "@plimsoll/core/retrieval/history-index";
import { parseRequest } from "@plimsoll/core/retrieval/query";
import { likenessIn } from "@plimsoll/core/semantic/history-vectors";
import { lexicalNotice } from "@plimsoll/core/semantic/profile";
import { whole } from "@plimsoll/core/usage/figures";
import { type Embeddings, openEmbeddings } from "@plimsoll/engine/semantic/embeddings";
import { recordedClearance } from "../managed/recorded-filter.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";
import type { SessionTarget } from "../workers/session-queries.ts";
import { RecordedSemantics } from "./recorded-semantics.ts";

export interface CallLikeness {
  likeness?: LikenessOf<HistoryDocument>;
  /** Why there is no second ranking, or only part of one. */
  notice?: string;
  /** Asking again will get further. */
  isPartial?: boolean;
}

/** One answer waits this long for the model, and embeds for this long. */
const PATIENCE_MS = 2000;

let model: { key: string; opening: Promise<Embeddings> } | undefined;
let last: { key: string; read: object; semantics: RecordedSemantics } | undefined;
let queue: Promise<unknown> = Promise.resolve();

interface CallSubject extends Pick<SessionTarget, "agentDir" | "env"> {
  analysis: SessionAnalysis;
  call: number;
  settings: Settings;
  /** In place of the one that the call went to. */
  model: string | undefined;
}

type Asked = [subject: CallSubject, query: string, fromId: string | undefined];

/** The second ranking for the retrieval tab. Nothing is embedded unless the tab is asking. */
export function callLikeness(...asked: Asked): Promise<CallLikeness> {
  const answer = queue
    .then(() => compared(...asked))
    .catch((error: unknown) => {
      forgetModel();
      return { notice: lexicalNotice(error) };
    });
  queue = answer;
  return answer;
}

async function compared(...[subject, query, fromId]: Asked): Promise<CallLikeness> {
  if (parseRequest(query).isFiller) return {};
  const { analysis, settings, agentDir, env = {} } = subject;
  const { session, catalogue } = analysis;
  const call = analysis.call(subject.call);
  const { policy } = recordedClearance(subject.model ?? call.model, catalogue, settings);
  const key = JSON.stringify([subject.call, settings, policy]);
  if (last?.key !== key || last.read !== session.read) {
    const path = session.tree.pathTo(call.record.id).slice(0, -1);
    last = { key, read: session.read, semantics: new RecordedSemantics({ session, agentDir, settings, path, policy }) };
  }
  const { semantics } = last;
  const { source } = semantics.profile;
  if (model && model.key !== JSON.stringify(source)) {
    forgetModel();
    return compared(subject, query, fromId);
  }
  model ??= { key: JSON.stringify(source), opening: openEmbeddings(source, { agentDir, env }) };
  const embeddings = await Promise.race([model.opening, delay(PATIENCE_MS, undefined, { ref: false })]);
  if (!embeddings) return { notice: `Waiting for ${source.name}…`, isPartial: true };

  const deadline = Date.now() + PATIENCE_MS;
  for await (const done of semantics.index(embeddings)) {
    if (Date.now() < deadline) continue;
    return {
      notice: `Indexing by meaning: ${whole(done)} of ${whole(semantics.messages.length)} messages.`,
      isPartial: true,
    };
  }
  return { likeness: likenessIn(await semantics.compare(embeddings, query, fromId)) };
}

function forgetModel(): void {
  // The fault of one that never opened has been reported, or no longer matters.
  model?.opening.then((embeddings) => embeddings.close()).catch(() => {});
  [model, last] = [undefined, undefined];
}
