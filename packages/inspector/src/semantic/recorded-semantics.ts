import type { Settings } from "@plimsoll/core/config/schema";
import { type Message, textOf } from "@plimsoll/core/history/message";
import { PlanJournal } from "@plimsoll/core/planner/journal";
import { intersection, isOpen, type Policy } from "@plimsoll/core/privacy/destination";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import { HistoryVectors, type Likenesses, queryPassage } from "@plimsoll/core/semantic/history-vectors";
import { type Profile, profileOf } from "@plimsoll/core/semantic/profile";
import { readJournal } from "@plimsoll/engine/plans/journal-file";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import type { Embeddings } from "@plimsoll/engine/semantic/embeddings";
import { journalPathsOf } from "../managed/journal-files.ts";
import { recordedFilter } from "../managed/recorded-filter.ts";
import { RecordedHistory } from "../managed/recorded-history.ts";
import type { OpenSession } from "../session/open-session.ts";
import type { EntryRecord } from "../session/open-session-records.ts";

export interface SemanticSubject {
  session: OpenSession;
  agentDir: string;
  /** With the session's project laid over them, as its privacy rules may be stricter. */
  settings: Settings;
  /** Defaults to the branch that Pi would resume. */
  path?: readonly EntryRecord[];
  /** What the model may see, if the search is to be one that a model would get. */
  policy?: Policy;
}

/** The vectors of one path through a recorded session. Throws if the settings ask for a source that may not be used. */
export class RecordedSemantics {
  readonly profile: Profile;
  readonly #view: FilteredHistory | undefined;
  readonly #vectors: HistoryVectors;
  readonly #batchSize: number;

  constructor({ session, agentDir, settings, path = session.tree.branchThrough(), policy }: SemanticSubject) {
    this.profile = profileOf(settings);
    this.#batchSize = settings.retrieval.embedding.batchSize;
    const both = intersection(this.profile.policy, policy ?? this.profile.policy);
    const snapshot = new RecordedHistory(session).after(path, path.length).snapshot();
    if (!isOpen(both)) {
      const journal = new PlanJournal(journalPathsOf(session, agentDir).flatMap(readJournal));
      this.#view = recordedFilter(session, secretScanner(agentDir), () => journal).apply(snapshot, both);
    }
    this.#vectors = new HistoryVectors((this.#view ?? snapshot).messages);
  }

  get messages(): readonly Message[] {
    return this.#vectors.messages;
  }

  /** Embeds the history, and yields how many messages are done after each batch. */
  async *index(embeddings: Embeddings): AsyncGenerator<number> {
    while (await this.#vectors.extend(this.#batchSize, embeddings.passages)) yield this.#vectors.read;
  }

  /** Against what has been embedded. `fromId` names the message that the query is from, if it is from one. */
  async compare(embeddings: Embeddings, query: string, fromId?: string): Promise<Likenesses> {
    const { source } = this.profile;
    const from = this.messages.find(({ id }) => id === fromId);
    const cleared = from ? textOf(from) : (this.#view?.text(query, fromId) ?? query);
    if (source.kind === "endpoint" && cleared !== query) {
      throw new Error(`The privacy rules keep this query from ${source.name}.`);
    }
    const text = queryPassage(query);
    const [vector] = text ? await embeddings.queries([text]) : [];
    return vector ? this.#vectors.compare(vector) : new Map();
  }
}
