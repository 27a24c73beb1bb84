import { homedir } from "node:os";
import type { EmbeddingSource } from "@plimsoll/core/semantic/profile";
import type { Vector } from "@plimsoll/core/semantic/vector";
import { cachePath } from "../storage/cache-location.ts";
import type { Embedder } from "./embedder.ts";
import { openEndpoint } from "./endpoint.ts";
import { type Download, loadFromHub } from "./hub-download.ts";
import { loadStaticModel } from "./static-model.ts";
import { VectorCache } from "./vector-cache.ts";

const DEFAULT_HUB = "https://huggingface.co";

export interface EmbeddingsOptions {
  agentDir: string;
  env: Record<string, string | undefined>;
  onDownload?: Download["onProgress"];
}

/** A model with its cache. It filters nothing, and it blocks its thread. */
export interface Embeddings {
  passages(texts: string[]): Promise<Vector[]>;
  /** These are not stored. */
  queries(texts: string[]): Promise<Vector[]>;
  close(): void;
}

export async function openEmbeddings(source: EmbeddingSource, options: EmbeddingsOptions): Promise<Embeddings> {
  const embedder = await openEmbedder(source, cachePath(options.agentDir, "models"), options);
  const cache = new VectorCache(cachePath(options.agentDir, "vectors.db"));
  return { passages: (texts) => cache.vectors(embedder, texts), queries: embedder.embed, close: () => cache.close() };
}

function openEmbedder(
  source: EmbeddingSource,
  modelsDir: string,
  { env, onDownload }: EmbeddingsOptions,
): Promise<Embedder> {
  switch (source.kind) {
    case "endpoint":
      return openEndpoint(source, env);
    case "folder":
      return loadStaticModel(source.name.replace(/^~/, homedir));
    case "hub":
      return loadFromHub({ name: source.name, hub: env.HF_ENDPOINT || DEFAULT_HUB, modelsDir, onProgress: onDownload });
  }
}
