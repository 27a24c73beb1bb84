/** One payment that a session records: a call, or a summary, a tool's own call or cache warming. */
export interface Spend {
  /** The same for an entry and a fork's copy of it. */
  fingerprint: number;
  /** Epoch milliseconds. */
  time: number;
  /** An index into the session's `spendModels`. */
  model: number;
  /** 1 for a call, else 0. */
  calls: number;
  cost: number;
  promptTokens: number;
  cacheReadTokens: number;
  outputTokens: number;
}

const FIELD_COUNT = 8;

/** A 53-bit hash. Entry ids alone will not do: they have 32 bits, and repeat across an archive by chance. */
export function fingerprintOf(entryId: string, time: number, tokens: number): number {
  let hash = 0x811c9dc5;
  // FNV-1a, inline because a call into native code for each payment shows in the time to list an archive.
  for (let at = 0; at < entryId.length; at++) hash = Math.imul(hash ^ entryId.charCodeAt(at), 0x01000193);
  return (hash >>> 0) * 2 ** 21 + (Math.imul(time ^ Math.imul(tokens, 0x85ebca6b), 0x9e3779b1) >>> 11);
}

/** An archive holds hundreds of thousands of these and totals read them all, so a session's are one value. */
export function packSpend(spend: readonly Spend[]): Uint8Array {
  const numbers = new Float64Array(spend.length * FIELD_COUNT);
  spend.forEach(({ fingerprint, time, model, calls, cost, promptTokens, cacheReadTokens, outputTokens }, index) => {
    numbers.set(
      [fingerprint, time, model, calls, cost, promptTokens, cacheReadTokens, outputTokens],
      index * FIELD_COUNT,
    );
  });
  return new Uint8Array(numbers.buffer);
}

export function unpackSpend(bytes: Uint8Array): Spend[] {
  const numbers = new Float64Array(new Uint8Array(bytes).buffer);
  let position = 0;
  const next = (): number => numbers[position++] ?? 0;
  return Array.from({ length: numbers.length / FIELD_COUNT }, () => ({
    fingerprint: next(),
    time: next(),
    model: next(),
    calls: next(),
    cost: next(),
    promptTokens: next(),
    cacheReadTokens: next(),
    outputTokens: next(),
  }));
}
