/** A stretch of the texts, and a bit for each run of `GRAM` characters that may be in it. */
interface Chunk {
  text: string;
  grams: Uint8Array;
}

const CHUNK_CHARACTERS = 60_000;
const GRAM = 4;
const HASH_BITS = 17;

/** Finds a phrase without reading all the texts again: a chunk is searched only if it may hold each part of the phrase. */
export class PhraseIndex {
  readonly #chunks: Chunk[] = [];

  constructor(texts: readonly string[]) {
    let [from, size] = [0, 0];
    for (const [index, text] of texts.entries()) {
      size += text.length;
      if (size < CHUNK_CHARACTERS && index < texts.length - 1) continue;
      this.#chunks.push(chunkOf(texts.slice(from, index + 1).join("\0")));
      [from, size] = [index + 1, 0];
    }
  }

  /** Whether the phrase stands anywhere that `accepts` agrees to. */
  has(phrase: string, accepts: (text: string, at: number) => boolean): boolean {
    const slots = Array.from({ length: Math.max(0, phrase.length - GRAM + 1) }, (_, at) => slotAt(phrase, at));
    return this.#chunks.some(({ text, grams }) => {
      if (!slots.every((slot) => (grams[slot >>> 3] as number) & (1 << (slot & 7)))) return false;
      for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
        if (accepts(text, at)) return true;
      }
      return false;
    });
  }
}

function chunkOf(text: string): Chunk {
  const grams = new Uint8Array(2 ** HASH_BITS / 8);
  for (let at = 0, gram = 0; at < text.length; at++) {
    gram = extended(gram, text, at);
    const slot = slotOf(gram);
    (grams[slot >>> 3] as number) |= 1 << (slot & 7);
  }
  return { text, grams };
}

function slotAt(text: string, from: number): number {
  let gram = 0;
  for (let at = from; at < from + GRAM; at++) gram = extended(gram, text, at);
  return slotOf(gram);
}

/** A character has left the 32 bits once `GRAM` more have come. */
function extended(gram: number, text: string, at: number): number {
  return (gram << (32 / GRAM)) ^ text.charCodeAt(at);
}

function slotOf(gram: number): number {
  return Math.imul(gram, 0x9e3779b1) >>> (32 - HASH_BITS);
}
