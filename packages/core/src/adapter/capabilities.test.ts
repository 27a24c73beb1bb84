import { expect, it } from "vitest";
import { negotiateCapabilities, supported } from "./capabilities.ts";

it.each([
  [undefined, "does not declare"],
  [{ supported: false, reason: " " }, "a reason if not"],
  [{ supported: "yes", version: "embeddings-v1" }, "needs a version"],
  [{ supported: true, version: "embeddings-v2" }, "offers embeddings-v2"],
])("lets the declaration %j disable only itself", (embeddings, reason) => {
  const declarations = {
    compaction: supported("compaction"),
    "provider-continuation": { supported: false, reason: "No state." },
    embeddings,
    "local-kv-reuse": supported("local-kv-reuse"),
  };
  expect(negotiateCapabilities({ capabilityDeclarations: () => declarations })).toMatchObject([
    { id: "compaction", supported: true },
    { id: "provider-continuation", supported: false, reason: "No state." },
    { id: "embeddings", supported: false, reason: expect.stringContaining(reason) },
    { id: "local-kv-reuse", supported: true },
  ]);
});
