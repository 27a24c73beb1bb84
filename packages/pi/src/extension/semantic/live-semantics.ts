import { isDeepStrictEqual } from "node:util";
import { type Message, textOf } from "@plimsoll/core/history/message";
import { intersection, isOpen, type Policy, satisfies } from "@plimsoll/core/privacy/destination";
import type { LikenessOf } from "@plimsoll/core/retrieval/fusion";
import type { HistoryDocument } from "@plimsoll/core/retrieval/history-index";
import { parseRequest } from "@plimsoll/core/retrieval/query";
import { HistoryVectors, likenessIn, queryPassage } from "@plimsoll/core/semantic/history-vectors";
import { type EmbeddingSource, isSemantic, lexicalNotice, profileOf } from "@plimsoll/core/semantic/profile";
import { EmbeddingThread } from "@plimsoll/engine/semantic/embedding-thread";
import type { LiveSession } from "../live-session.ts";
import type { PiMessage } from "../pi-types.ts";

const STATUS_KEY = "plimsoll-semantic";
const RETRY_MS = 60_000;

/** One source in use, until it fails or the settings name another. */
interface Run {
  source: EmbeddingSource;
  thread: EmbeddingThread;
  vectors?: HistoryVectors;
  indexing?: Promise<void>;
  failedAt?: number;
}

/**
 * Semantic retrieval in a live session. It embeds only what both the embedder and the session's model may see, so text
 * that is kept from either has no vector. No method throws: a fault is told once, and leaves the lexical result.
 */
export class LiveSemantics {
  readonly #session: LiveSession;
  #run: Run | undefined;
  #prepared: { policy: Policy; likeness: LikenessOf<HistoryDocument> | undefined } | undefined;
  /** How many messages a hook has shown us. Another extension may yet hide something in later ones. */
  #seen = 0;
  #shown: string | undefined;
  #closed = false;

  constructor(session: LiveSession) {
    this.#session = session;
  }

  /** Loads a static model and a resumed session's vectors. An endpoint is sent nothing before the first call. */
  warm(): Promise<void> {
    return this.#attempt(async (run) => {
      if (run.source.kind !== "endpoint") await Promise.all([run.thread.embed("queries", []), this.#index(run)]);
    });
  }

  /** Starts on the new messages and, if the call is for a new request that may need folded text, waits for its vector. */
  async prepareCall(list: PiMessage[]): Promise<void> {
    this.#prepared = undefined;
    await this.#attempt(async (run) => {
      const { adapter, privacy, managed } = this.#session;
      await privacy.locate();
      adapter.adoptChanges(list);
      this.#seen = adapter.history().messages.length;
      this.#index(run).catch((error: unknown) => this.#fail(run, error));
      if (!this.#session.isPlanning()) return;
      const { policy } = privacy;
      const { messages, requestAt } = managed.planner.branch();
      const request = messages[requestAt];
      if (!request || messages.slice(requestAt).some(({ role }) => role === "assistant")) return;
      const text = textOf(request);
      const cleared = this.#messages().findLast(({ id }) => id === request.id);
      if (!cleared || textOf(cleared) !== text || parseRequest(text).isFiller) return;
      this.#prepared = { policy, likeness: await this.#compare(run, text, request.id) };
    });
  }

  /** What `prepareCall` found, unless the model has since changed for one that may see less. */
  get prepared(): LikenessOf<HistoryDocument> | undefined {
    const prepared = this.#prepared;
    return prepared && satisfies(prepared.policy, this.#session.privacy.policy) ? prepared.likeness : undefined;
  }

  /** For a query in the latest reply, which is as restricted as all that the reply was written from. */
  likenessTo(query: string): Promise<LikenessOf<HistoryDocument> | undefined> {
    return this.#attempt((run) => {
      const reply = this.#session.adapter.history().messages.findLast(({ role }) => role === "assistant");
      return this.#compare(run, query, reply?.id ?? "");
    });
  }

  close(): void {
    this.#closed = true;
    this.#run?.thread.close();
  }

  async #attempt<Result>(use: (run: Run) => Promise<Result>): Promise<Result | undefined> {
    let run: Run | undefined;
    try {
      run = this.#current();
      return run && (await use(run));
    } catch (error) {
      this.#fail(run, error);
      return undefined;
    }
  }

  /** Follows the settings. Throws if they ask for something that may not be used. */
  #current(): Run | undefined {
    if (this.#closed) return undefined;
    const settings = this.#session.settings();
    const source = isSemantic(settings) ? profileOf(settings).source : undefined;
    const run = this.#run;
    const isDue = run?.failedAt !== undefined && Date.now() - run.failedAt > RETRY_MS;
    if (isDeepStrictEqual(source, run?.source) && !isDue) return run?.failedAt === undefined ? run : undefined;
    run?.thread.close();
    if (run) this.#show(undefined);
    const onDownload = (megabytes: number): void => this.#show(`downloading ${source?.name}: ${megabytes} MB`);
    this.#run = source && {
      source,
      thread: new EmbeddingThread({ source, agentDir: this.#session.agentDir }, onDownload),
    };
    return this.#run;
  }

  #fail(run: Run | undefined, error: unknown): void {
    if (this.#closed || (run && (run !== this.#run || run.failedAt !== undefined))) return;
    if (run) run.failedAt = Date.now();
    run?.thread.close();
    this.#show(undefined);
    this.#session.tellOnce(lexicalNotice(error));
  }

  #policy(): Policy {
    return intersection(profileOf(this.#session.settings()).policy, this.#session.privacy.policy);
  }

  #messages(): readonly Message[] {
    const { adapter, privacy } = this.#session;
    const policy = this.#policy();
    return isOpen(policy) ? adapter.history().snapshot().messages : privacy.view(policy).messages;
  }

  /** Each batch is cut under the rules of that moment, so that revoking something stops it at once. */
  #index(run: Run): Promise<void> {
    const embed = (texts: string[]): ReturnType<EmbeddingThread["embed"]> => run.thread.embed("passages", texts);
    const catchUp = async (): Promise<void> => {
      for (let hasMore = true; hasMore && this.#current() === run; ) {
        const messages = this.#messages();
        if (run.vectors?.messages !== messages) run.vectors = new HistoryVectors(messages);
        const end = run.source.kind === "endpoint" ? this.#seen : messages.length;
        hasMore = await run.vectors.extend(this.#session.settings().retrieval.embedding.batchSize, embed, end);
        if (hasMore) this.#show(undefined);
      }
    };
    run.indexing ??= catchUp().finally(() => {
      run.indexing = undefined;
    });
    return run.indexing;
  }

  /** With the vectors that are there in time. A query that the filter would change is not sent at all. */
  async #compare(run: Run, query: string, fromId: string): Promise<LikenessOf<HistoryDocument> | undefined> {
    const session = this.#session;
    if (this.#current() !== run) return undefined;
    if (run.source.kind === "endpoint" && session.privacy.text(query, fromId, this.#policy()) !== query)
      return undefined;
    const { timeoutMs } = session.settings().retrieval.embedding;
    const late = Promise.withResolvers<undefined>();
    const timer = setTimeout(late.resolve, timeoutMs);
    const work = [run.thread.embed("queries", [queryPassage(query)]), this.#index(run)] as const;
    const [vectors] = await Promise.all([
      Promise.race([work[0], late.promise]),
      Promise.race([work[1], late.promise]),
    ]).finally(() => clearTimeout(timer));
    const vector = vectors?.[0];
    if (!vector)
      session.tellOnce(
        `${run.source.name} was not ready within ${timeoutMs} ms. Whenever that is so, only words are matched.`,
      );
    return vector && run.vectors?.messages === this.#messages() ? likenessIn(run.vectors.compare(vector)) : undefined;
  }

  #show(status: string | undefined): void {
    if (status !== this.#shown && !this.#closed) this.#session.adapter.context.ui.setStatus(STATUS_KEY, status);
    this.#shown = status;
  }
}
