/** Two 32-bit FNV-1a lanes. It tells whether a text is still the same; it is no defence against a forger. */
export function checksum(texts: Iterable<string>): string {
  let [low, high] = [0x811c9dc5, 0x01000193];
  for (const text of texts) {
    for (let index = 0; index < text.length; index++) {
      const code = text.charCodeAt(index);
      low = Math.imul(low ^ code, 0x01000193);
      high = Math.imul(high ^ code, 0x5bd1e995) ^ (high >>> 15);
    }
    low = Math.imul(low ^ 0x10000, 0x01000193);
  }
  return [low, high].map((lane) => (lane >>> 0).toString(16).padStart(8, "0")).join("");
}
