// A reference adapter in a temporary folder, against the loopback provider.
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import {
  openAiCompatible,
  ReferenceAdapter,
  type ReferenceAdapterOptions,
} from "@plimsoll/adapter-kit/reference-adapter";
import { type Files, writeFiles } from "./pi-home.ts";
import { type ProviderOptions, startProvider } from "./provider.ts";

export async function startReference(files: Files = {}, providerOptions: ProviderOptions = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "plimsoll-reference-")));
  const [agentDir, cwd, file] = [join(home, "agent"), join(home, "project"), join(home, "session.jsonl")];
  writeFiles(cwd, files);
  const provider = await startProvider(providerOptions);
  const baseUrl = provider.baseUrl("chat", "openai-completions");
  const notices: string[] = [];
  return {
    home,
    agentDir,
    cwd,
    file,
    provider,
    baseUrl,
    notices,
    open: (options: Partial<ReferenceAdapterOptions> = {}) =>
      new ReferenceAdapter({
        file,
        agentDir,
        workingDirectory: cwd,
        model: { provider: "chat", id: "32k", contextWindow: 32_000 },
        complete: openAiCompatible({ baseUrl }),
        system: "Be brief.",
        tools: ["read", "write"].map((name) => ({ name, description: name, parameters: { type: "object" } })),
        onNotice: (notice) => notices.push(notice),
        ...options,
      }),
    async [Symbol.asyncDispose]() {
      await provider.close();
      rmSync(home, { recursive: true, force: true });
    },
  };
}
