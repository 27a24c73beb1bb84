// The folders, models and environment that a test's Pi runs in.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { Provider } from "./provider.ts";
import type { Api } from "./provider-dialect.ts";

const WINDOWS = { "32k": 32_000, "128k": 128_000, "200k": 200_000, "1m": 1_000_000 };

export interface ProviderSetup {
  api: Api;
  /** As in Pi's models.json. The default is one model for each of WINDOWS. */
  models?: { id: string; contextWindow: number; [field: string]: unknown }[];
}

/** With WINDOWS, these make model names such as `messages/200k` and `chat/32k`. */
export const PROVIDERS: Record<string, ProviderSetup> = {
  messages: { api: "anthropic-messages" },
  responses: { api: "openai-responses" },
  chat: { api: "openai-completions" },
  ollama: { api: "openai-completions" },
};

export const modelsOf = ({ models }: ProviderSetup) =>
  models ?? Object.entries(WINDOWS).map(([id, contextWindow]) => ({ id, contextWindow }));

export function modelsFile(providers: Record<string, ProviderSetup>, server: Provider) {
  const entries = Object.entries(providers).map(([name, setup]) => {
    const cacheWrite = setup.api === "anthropic-messages" ? 3.75 : 0;
    const cost = { input: 3, output: 15, cacheRead: 0.3, cacheWrite };
    const defaults = { reasoning: true, input: ["text", "image"], maxTokens: 8192, cost };
    const models = modelsOf(setup).map((model) => ({ ...defaults, ...model }));
    return [name, { api: setup.api, baseUrl: server.baseUrl(name, setup.api), apiKey: "test-key", models }];
  });
  return { providers: Object.fromEntries(entries) };
}

/** By relative path. Anything but text or bytes is written as JSON. */
export type Files = Record<string, string | Uint8Array | object>;

export function writeFiles(folder: string, files: Files) {
  mkdirSync(folder, { recursive: true });
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    const verbatim = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(join(folder, path), verbatim ? content : JSON.stringify(content, null, 2));
  }
}

/** Pi writes to a session that it resumes, and exits if the session's project folder is missing. */
export function copySession(file: string, agentDir: string, cwd: string): string {
  const [header = "", ...lines] = readFileSync(file, "utf8").split("\n");
  const copy = join("sessions", "--resumed--", basename(file));
  writeFiles(agentDir, { [copy]: [JSON.stringify({ ...JSON.parse(header), cwd }), ...lines].join("\n") });
  return join(agentDir, copy);
}

/** Nothing else is inherited, so no key, proxy or setting of the developer's reaches Pi. */
export const cleanEnvironment = (home: string, agentDir: string): NodeJS.ProcessEnv => ({
  PATH: process.env.PATH,
  SystemRoot: process.env.SystemRoot,
  HOME: home,
  USERPROFILE: home,
  PI_CODING_AGENT_DIR: agentDir,
  PI_OFFLINE: "1",
  PI_TELEMETRY: "0",
});
