import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ModelRuntime } from "@earendil-works/pi-coding-agent";
import { expect, test } from "vitest";
import { CATALOGUE_FILE, packCatalogue } from "../../../../scripts/model-catalogue.ts";
import { fileWith, scratchFolder } from "../../../../test/support/session-files.ts";
import { loadCatalogue } from "./catalogue.ts";

function agentDirWith(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) fileWith(JSON.stringify(content), join(folder, name));
  return folder;
}

test("the data file is current; if not, run `node scripts/model-catalogue.ts`", () => {
  expect(JSON.parse(readFileSync(CATALOGUE_FILE, "utf8"))).toEqual(packCatalogue());
});

test("models.json gives the models that it gives in Pi", async () => {
  const [[replaced], [patched], [untouched]] = packCatalogue().providers.anthropic;
  const providers = {
    anthropic: {
      baseUrl: "http://127.0.0.1:1/proxy",
      models: [{ id: replaced }, { id: "new", contextWindow: 5000 }],
      modelOverrides: { [patched]: { contextWindow: 9000, cost: { input: 0 } } },
    },
    local: {
      api: "openai-completions",
      baseUrl: "http://127.0.0.1:1/v1",
      apiKey: "k",
      models: [{ id: "a/b", reasoning: true, promptCache: { short: 90 } }],
    },
  };
  const folder = agentDirWith({ "models.json": { providers } });
  const catalogue = await loadCatalogue(folder);
  const pi = await ModelRuntime.create({
    modelsPath: join(folder, "models.json"),
    authPath: join(folder, "auth.json"),
    allowModelNetwork: false,
  });
  for (const [provider, id] of [
    ...[replaced, patched, untouched, "new"].map((id) => ["anthropic", id]),
    ["local", "a/b"],
  ]) {
    const { api, baseUrl, contextWindow, maxTokens, reasoning, input, cost, promptCache } = pi.getModel(provider, id);
    expect(catalogue.find(`${provider}/${id}`)).toEqual({
      key: `${provider}/${id}`,
      api,
      baseUrl,
      contextWindow,
      cacheLifetimeMs: promptCache && promptCache.short * 1000,
      maxOutputTokens: maxTokens,
      reasons: reasoning,
      acceptsImages: input.includes("image"),
      prices: { input: cost.input, output: cost.output, cacheRead: cost.cacheRead, cacheWrite: cost.cacheWrite },
    });
  }
});

test("a refreshed store counts only where it is newer than the built-in data", async () => {
  const stored = (lastModified) => ({ lastModified, models: [{ id: "next", contextWindow: 7 }, null] });
  const store = { anthropic: stored(packCatalogue().generatedAt + 1), openai: stored(1) };
  const { models } = await loadCatalogue(agentDirWith({ "models-store.json": store, "models.json": { providers: 5 } }));
  expect(models.get("anthropic/next").contextWindow).toBe(7);
  expect(models.has("openai/next")).toBe(false);
});

test("a model under another provider lends its window and prices, but not its endpoint", async () => {
  const catalogue = await loadCatalogue(scratchFolder());
  const [[id]] = packCatalogue().providers.anthropic;
  const key = `litellm/anthropic/${id}-20250101`;
  expect(catalogue.find(key)).toEqual({ ...catalogue.find(`anthropic/${id}`), key, api: "", baseUrl: "" });
  expect(catalogue.find("nobody/nothing")).toBeUndefined();
});
