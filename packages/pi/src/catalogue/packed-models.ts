/** The layout of `pi-models.json`, which `scripts/model-catalogue.ts` writes. */

export type PackedModel = [
  id: string,
  endpoint: number,
  contextWindow: number,
  maxOutputTokens: number,
  acceptsImages: boolean,
  reasons: boolean,
  input: number,
  output: number,
  cacheRead: number,
  cacheWrite: number,
  /** The default retention's lifetime; zero if it is not known. */
  cacheSeconds: number,
];

export interface PackedCatalogue {
  licence: string[];
  /** When Pi generated the data, in epoch milliseconds. */
  generatedAt: number;
  endpoints: [api: string, baseUrl: string][];
  providers: Record<string, PackedModel[]>;
}
