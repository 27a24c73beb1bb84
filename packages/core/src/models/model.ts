/** Dollars per million tokens. A local or unpriced model has zeros. */
export interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Model {
  /** `provider/id`. */
  key: string;
  contextWindow: number;
  maxOutputTokens?: number;
  acceptsImages: boolean;
  prices: Prices;
  /** How long the provider keeps an unused prompt in its cache, where that is known. */
  cacheLifetimeMs?: number;
}

/** A model's id may hold slashes of its own. */
export function splitKey(key: string): [provider: string, id: string] {
  const [provider = "", ...id] = key.split("/");
  return [provider, id.join("/")];
}
