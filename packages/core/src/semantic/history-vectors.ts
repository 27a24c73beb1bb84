import { Branch } from "../history/branch.ts";
import type { Message } from "../history/message.ts";
import type { Source } from "../history/quote.ts";
import type { Likeness, LikenessOf } from "../retrieval/fusion.ts";
import { documentsAt, type HistoryDocument } from "../retrieval/history-index.ts";
import { passagesOf } from "../retrieval/passages.ts";
import { dot, isBlank, type Vector } from "./vector.ts";

interface Passage {
  source: Source;
  start: number;
  end: number;
}

/** By message id, then by field. Ids and fields are the same in every filtered view of one history. */
export type Likenesses = Map<string, Map<string, Likeness>>;

/** The vectors of a history's passages. Give it only a view that its model may be given. */
export class HistoryVectors {
  /** It may grow. */
  readonly messages: readonly Message[];
  readonly #branch = new Branch();
  readonly #passages: Passage[] = [];
  readonly #vectors: Vector[] = [];
  #read = 0;

  constructor(messages: readonly Message[]) {
    this.messages = messages;
  }

  /** How many of the messages have been reached. */
  get read(): number {
    return this.#read;
  }

  /**
   * Embeds up to `count` more passages of the messages before `end`, and returns whether there were any. Let one call
   * end before the next.
   */
  async extend(
    count: number,
    embed: (texts: string[]) => Promise<Vector[]>,
    end = this.messages.length,
  ): Promise<boolean> {
    const from = this.#vectors.length;
    while (this.#passages.length < from + count && this.read < Math.min(end, this.messages.length)) this.#readMessage();
    const texts = this.#passages
      .slice(from, from + count)
      .map((passage) => passage.source.text.slice(passage.start, passage.end));
    if (texts.length > 0) this.#vectors.push(...(await embed(texts)));
    return texts.length > 0;
  }

  /** Each text's closest passage, of those embedded so far. */
  compare(query: Vector): Likenesses {
    const likenesses: Likenesses = new Map();
    for (const [index, vector] of this.#vectors.entries()) {
      if (vector.length !== query.length) throw new Error("The model has changed the length of its vectors.");
      const { source, start, end } = this.#passages[index] as Passage;
      const similarity = dot(vector, query);
      if (similarity === 0 && (isBlank(query) || isBlank(vector))) continue;
      const fields = likenesses.get(source.id) ?? new Map<string, Likeness>();
      likenesses.set(source.id, fields);
      if (similarity > (fields.get(source.field)?.similarity ?? -2))
        fields.set(source.field, { similarity, offset: (start + end) >> 1 });
    }
    return likenesses;
  }

  #readMessage(): void {
    const message = this.messages[this.#read++] as Message;
    if (message.role === "system") return;
    this.#branch.append(message);
    for (const { source } of documentsAt(this.#branch, this.#branch.length - 1)) {
      for (const [start, end] of passagesOf(source.text)) {
        // Endpoints refuse a blank input.
        if (source.text.slice(start, end).trim()) this.#passages.push({ source, start, end });
      }
    }
  }
}

export function likenessIn(likenesses: Likenesses): LikenessOf<HistoryDocument> {
  return ({ source }) => likenesses.get(source.id)?.get(source.field);
}

/** The part of a query that is embedded: as much as a passage holds. */
export function queryPassage(query: string): string {
  const text = query.trim();
  return text.slice(0, passagesOf(text.slice(0, 4000))[0]?.[1]);
}
