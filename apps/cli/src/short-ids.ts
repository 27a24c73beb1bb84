const SHORTEST = 8;

function sharedLength(a: string, b = ""): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Shortens ids to prefixes that still tell them apart. Pi's ids start with the time, so neighbours share a lot. */
export function idShortener(ids: readonly string[]): (id: string) => string {
  const sorted = [...new Set(ids)].sort();
  const length = sorted.reduce((most, id, index) => Math.max(most, sharedLength(id, sorted[index + 1]) + 1), SHORTEST);
  return (id) => id.slice(0, length);
}
