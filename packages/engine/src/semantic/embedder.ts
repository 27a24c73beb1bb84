import type { Vector } from "@plimsoll/core/semantic/vector";

export interface Embedder {
  /** Differs whenever the vectors may. */
  id: string;
  embed(texts: string[]): Promise<Vector[]>;
}
