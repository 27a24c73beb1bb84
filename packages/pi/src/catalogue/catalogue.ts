/** Pi's models, without a dependency on Pi. Inside Pi, `ctx.model` is the better source. */

import { type Model, splitKey } from "@plimsoll/core/models/model";
import { readPiJson } from "../locations.ts";
import { asAmount, asFields, asList, asText, type Fields } from "../session/fields.ts";
import { catalogueFiles } from "./catalogue-files.ts";
import type { PackedCatalogue } from "./packed-models.ts";

export interface CatalogueModel extends Model {
  /** Pi's name for the wire protocol, such as `anthropic-messages`. Empty where unknown, as is `baseUrl`. */
  api: string;
  baseUrl: string;
  reasons: boolean;
}

/** Where several providers serve one model, its maker's figures are the ones to borrow. */
const MAKERS = ["anthropic", "openai", "google", "xai", "deepseek", "mistral", "moonshotai", "zai", "minimax"];

export class Catalogue {
  /** By `provider/id`. */
  readonly models: ReadonlyMap<string, CatalogueModel>;
  readonly #borrowed = new Map<string, CatalogueModel>();
  #byName: Map<string, CatalogueModel[]> | undefined;

  constructor(models: ReadonlyMap<string, CatalogueModel>) {
    this.models = models;
  }

  /**
   * The model for a `provider/id`. One that has left the catalogue, or sits behind a proxy, borrows the window and
   * prices of the same model elsewhere, but never its endpoint.
   */
  find(key: string): CatalogueModel | undefined {
    const exact = this.models.get(key) ?? this.#borrowed.get(key);
    if (exact) return exact;
    this.#byName ??= Map.groupBy(this.models.values(), (model) => plainName(model.key));
    const namesakes = this.#byName.get(plainName(key)) ?? [];
    const best =
      namesakes.find((model) => MAKERS.includes(providerOf(model.key))) ??
      namesakes.find((model) => model.prices.input > 0) ??
      namesakes[0];
    if (!best) return undefined;
    // How long a cache lives is up to the provider that serves the model.
    const sibling = modelsOf(this.models, providerOf(key)).find((model) => model.cacheLifetimeMs);
    const borrowed = { ...best, key, api: "", baseUrl: "", cacheLifetimeMs: (sibling ?? best).cacheLifetimeMs };
    this.#borrowed.set(key, borrowed);
    return borrowed;
  }
}

/** The built-in models, under the user's refreshed `models-store.json`, under their `models.json`. */
export async function loadCatalogue(agentDir: string): Promise<Catalogue> {
  const packed = (await import("./pi-models.json", { with: { type: "json" } })).default as unknown as PackedCatalogue;
  const models = unpack(packed);
  const files = catalogueFiles(agentDir);
  for (const [provider, stored] of Object.entries(readPiJson(files.refreshed))) {
    const { lastModified, models: definitions } = asFields(stored);
    const isStale = provider in packed.providers && asAmount(lastModified) <= packed.generatedAt;
    if (!isStale) define(models, provider, { models: definitions });
  }
  for (const [provider, config] of Object.entries(asFields(readPiJson(files.custom).providers))) {
    configure(models, provider, asFields(config));
  }
  return new Catalogue(models);
}

type Models = Map<string, CatalogueModel>;

function unpack({ providers, endpoints }: PackedCatalogue): Models {
  const models: Models = new Map();
  for (const [provider, rows] of Object.entries(providers)) {
    for (const [id, endpoint, contextWindow, maxOutputTokens, acceptsImages, reasons, ...rates] of rows) {
      const key = `${provider}/${id}`;
      const [api, baseUrl] = endpoints[endpoint] ?? ["", ""];
      // A router's price is given as negative, meaning unknown.
      const [input = 0, output = 0, cacheRead = 0, cacheWrite = 0, cacheSeconds = 0] = rates.map(asAmount);
      const prices = { input, output, cacheRead, cacheWrite };
      const limits = { contextWindow, maxOutputTokens, cacheLifetimeMs: cacheSeconds * 1000 || undefined };
      models.set(key, { key, ...limits, acceptsImages, prices, api, baseUrl, reasons });
    }
  }
  return models;
}

function configure(models: Models, provider: string, config: Fields): void {
  for (const model of modelsOf(models, provider)) model.baseUrl = asText(config.baseUrl) || model.baseUrl;
  define(models, provider, config);
  for (const [id, override] of Object.entries(asFields(config.modelOverrides))) {
    const model = models.get(`${provider}/${id}`);
    if (model) models.set(model.key, overridden(model, asFields(override)));
  }
}

/** A definition replaces a model outright: what it leaves out takes Pi's defaults, not the built-in values. */
function define(models: Models, provider: string, config: Fields): void {
  const siblings = modelsOf(models, provider);
  for (const definition of asList(config.models).map(asFields)) {
    if (!asText(definition.id) || (definition.type ?? "chat") !== "chat") continue;
    const key = `${provider}/${definition.id}`;
    const api = asText(definition.api) || asText(config.api);
    const like =
      models.get(key) ??
      siblings.find((model) => model.api === api) ??
      siblings.find((model) => model.api === "openai-completions") ??
      siblings[0];
    const defaults: CatalogueModel = {
      key,
      contextWindow: 128_000,
      maxOutputTokens: 16_384,
      acceptsImages: false,
      prices: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 },
      api: api || (like?.api ?? ""),
      baseUrl: asText(definition.baseUrl) || asText(config.baseUrl) || (like?.baseUrl ?? ""),
      reasons: false,
    };
    models.set(key, overridden(defaults, definition));
  }
}

function overridden(model: CatalogueModel, fields: Fields): CatalogueModel {
  const cost = asFields(fields.cost);
  const price = (name: keyof Model["prices"]): number =>
    typeof cost[name] === "number" ? asAmount(cost[name]) : model.prices[name];
  return {
    ...model,
    contextWindow: asAmount(fields.contextWindow) || model.contextWindow,
    maxOutputTokens: asAmount(fields.maxTokens) || model.maxOutputTokens,
    cacheLifetimeMs: asAmount(asFields(fields.promptCache).short) * 1000 || model.cacheLifetimeMs,
    acceptsImages: Array.isArray(fields.input) ? fields.input.includes("image") : model.acceptsImages,
    reasons: typeof fields.reasoning === "boolean" ? fields.reasoning : model.reasons,
    prices: {
      input: price("input"),
      output: price("output"),
      cacheRead: price("cacheRead"),
      cacheWrite: price("cacheWrite"),
    },
  };
}

function modelsOf(models: ReadonlyMap<string, CatalogueModel>, provider: string): CatalogueModel[] {
  return [...models.values()].filter((model) => model.key.startsWith(`${provider}/`));
}

export function providerOf(key: string): string {
  return splitKey(key)[0];
}

/** `openrouter/anthropic/claude-opus-4.5` and `anthropic/claude-opus-4-5-20251101` both give `claude-opus-4-5`. */
function plainName(key: string): string {
  return key
    .slice(key.lastIndexOf("/") + 1)
    .toLowerCase()
    .replaceAll(".", "-")
    .replace(/-(\d{8}|latest)$/, "");
}
