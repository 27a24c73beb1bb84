/** A screen asks again with each word typed, so its thread holds on to one model and one session's vectors. */

import { setTimeout as delay } from "node:timers/promises";
import type { Likenesses } from "@plimsoll/core/semantic/history-vectors";
import { lexicalNotice } from "@plimsoll/core/semantic/profile";
import { whole } from "@plimsoll/core/usage/figures";
import { type Embeddings, type EmbeddingsOptions, openEmbeddings } from "@plimsoll/engine/semantic/embeddings";
import { RecordedSemantics, type SemanticSubject } from "./recorded-semantics.ts";
import type { Shortfall } from "./semantic-status.ts";

interface Question {
  subject: SemanticSubject;
  query: string;
  /** The message that the query is from, if it is from one. */
  fromId?: string;
  env: EmbeddingsOptions["env"];
}

type Answer = Shortfall & { likenesses?: Likenesses };

/** One answer waits this long for the model, and embeds for this long. */
const PATIENCE_MS = 2000;

let model: { key: string; opening: Promise<Embeddings> } | undefined;
let last: { key: string; read: object; semantics: RecordedSemantics } | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** Never rejects: a fault is a notice. Nothing is embedded unless a screen is asking. */
export function heldLikenesses(question: Question): Promise<Answer> {
  const answer = queue
    .then(() => compared(question))
    .catch((error: unknown) => {
      forgetModel();
      return { notice: lexicalNotice(error) };
    });
  queue = answer;
  return answer;
}

async function compared(question: Question): Promise<Answer> {
  const { subject, query, fromId, env } = question;
  const { session, agentDir, settings, path, policy } = subject;
  const key = JSON.stringify([path?.length, path?.at(-1)?.id, settings, policy]);
  if (last?.key !== key || last.read !== session.read) {
    last = { key, read: session.read, semantics: new RecordedSemantics(subject) };
  }
  const { semantics } = last;
  const { source } = semantics.profile;
  if (model && model.key !== JSON.stringify(source)) {
    forgetModel();
    return compared(question);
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
  return { likenesses: await semantics.compare(embeddings, query, fromId) };
}

function forgetModel(): void {
  // The fault of one that never opened has been reported, or no longer matters.
  model?.opening.then((embeddings) => embeddings.close()).catch(() => {});
  [model, last] = [undefined, undefined];
}
