import type { Model, Prices } from "@plimsoll/core/models/model";

export interface ModelChoice extends Partial<Omit<Model, "key">> {
  /** As the privacy settings name it. */
  provider: string;
  id: string;
  contextWindow: number;
}

const FREE: Prices = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export function modelOf({ provider, id, prices = FREE, acceptsImages = true, ...limits }: ModelChoice): Model {
  if (!provider || provider.includes("/") || !id) throw new Error("A model needs an id, and a provider with no slash.");
  if (!(limits.contextWindow >= 1024)) throw new Error("A model's contextWindow must be at least 1024 tokens.");
  return { ...limits, key: `${provider}/${id}`, prices, acceptsImages };
}
