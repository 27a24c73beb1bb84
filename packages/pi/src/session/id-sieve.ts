import { crc32 } from "node:zlib";

/** Searching a list is quicker than building a set, for as few ids as a live session adds at a time. */
const FEW_IDS = 100;

/** Checksums of ids. They tell a resumed read that an id is new, without the earlier lines being read again. */
export class IdSieve {
  readonly #earlier: Uint32Array;
  readonly #added: number[] = [];
  #asSet: Set<number> | undefined;

  /** `stored` is what `toString` gave after the last read. */
  constructor(stored: string) {
    this.#earlier = new Uint32Array(new Uint8Array(Buffer.from(stored, "base64")).buffer);
  }

  add(id: string): void {
    this.#added.push(crc32(id));
  }

  /** Whether an earlier read may have met this id. A no is certain. */
  mayBeEarlier(id: string): boolean {
    if (this.#added.length < FEW_IDS) return this.#earlier.includes(crc32(id));
    this.#asSet ??= new Set(this.#earlier);
    return this.#asSet.has(crc32(id));
  }

  toString(): string {
    const lists = [this.#earlier, new Uint32Array(this.#added)];
    return Buffer.concat(lists.map(({ buffer }) => Buffer.from(buffer))).toString("base64");
  }
}
