/** Writes the compact copy of Pi's model catalogue. Run it after upgrading Pi: `node scripts/model-catalogue.ts`. */

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import {
  getBuiltinModelDataGeneratedAt,
  getBuiltinModels,
  getBuiltinProviders,
} from "@earendil-works/pi-ai/providers/all";
import type { PackedCatalogue, PackedModel } from "@plimsoll/pi/catalogue/packed-models";

export const CATALOGUE_FILE = new URL("../packages/pi/src/catalogue/pi-models.json", import.meta.url);

export function packCatalogue(): PackedCatalogue {
  const endpoints: PackedCatalogue["endpoints"] = [];
  const endpointOf = (api: string, baseUrl: string): number => {
    const index = endpoints.findIndex((endpoint) => endpoint[0] === api && endpoint[1] === baseUrl);
    return index >= 0 ? index : endpoints.push([api, baseUrl]) - 1;
  };
  const providers: PackedCatalogue["providers"] = {};
  for (const provider of getBuiltinProviders()) {
    providers[provider] = getBuiltinModels(provider).map(
      ({ id, api, baseUrl, contextWindow, maxTokens, input, reasoning, cost, promptCache }): PackedModel => [
        id,
        endpointOf(api, baseUrl),
        contextWindow,
        maxTokens,
        input.includes("image"),
        reasoning,
        cost.input,
        cost.output,
        cost.cacheRead,
        cost.cacheWrite,
        promptCache?.short ?? 0,
      ],
    );
  }
  return { licence: licence(), generatedAt: getBuiltinModelDataGeneratedAt() ?? 0, endpoints, providers };
}

/** Pi's package ships no licence file. Its terms are MIT, as ours are, under its own copyright line. */
function licence(): string[] {
  const ours = readFileSync(new URL("../LICENSE", import.meta.url), "utf8");
  const terms = ours.slice(ours.indexOf("Permission is hereby granted")).trim().split(/\r?\n/);
  return ["Model data from @earendil-works/pi-ai. MIT License. Copyright (c) 2025 Mario Zechner", "", ...terms];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  // One model a line, so that an upgrade gives a readable diff.
  writeFileSync(CATALOGUE_FILE, `${JSON.stringify(packCatalogue()).replaceAll(/(?<=[[,])\["/g, '\n["')}\n`);
}
