// Real Pi, offline, in a temporary folder, against the loopback provider:
//
//   await using pi = await startPi({ model: "messages/32k", files: { "a.txt": "hello" } });
//   pi.provider.script({ calls: [{ name: "read", arguments: { path: "a.txt" } }] }, "It says hello.");
//   await pi.prompt("What is in a.txt?");
//   expect(pi.provider.lastRequest().text).toContain("hello");
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { RpcCommand, RpcExtensionUIRequest } from "@earendil-works/pi-coding-agent";
import {
  cleanEnvironment,
  copySession,
  type Files,
  modelsFile,
  modelsOf,
  PROVIDERS,
  type ProviderSetup,
  writeFiles,
} from "./pi-home.ts";
import { type PiRecord, spawnPi } from "./pi-rpc.ts";
import { type ProviderOptions, startProvider } from "./provider.ts";

type Dialog = Extract<RpcExtensionUIRequest, { method: "select" | "confirm" | "input" | "editor" }>;
/** A boolean answers a confirmation, a string any other dialog, and undefined dismisses it. */
type DialogAnswer = string | boolean | undefined;
type Images = Extract<RpcCommand, { type: "prompt" }>["images"];

interface Launch {
  /** `PROVIDER/ID`. The default is `messages/200k`; after a restart, the session's own. */
  model?: string;
  extensions?: string[];
  args?: string[];
  env?: NodeJS.ProcessEnv;
  /** No file that Pi writes can grow past this. */
  maxFileKb?: number;
}

export interface PiOptions extends Launch, Omit<ProviderOptions, "windows"> {
  /** A session file; Pi resumes a copy of it. */
  session?: string;
  /** Written into the project. */
  files?: Files;
  /** Written into Pi's agent directory. */
  agentFiles?: Files;
  /** Pi's settings.json. Retries and cache warming are off unless set here. */
  settings?: object;
  /** Added to the default providers. */
  providers?: Record<string, ProviderSetup>;
  /** A folder to hold `agent/` and `project/`, which the caller then removes. Two Pis may share one. */
  home?: string;
}

export type Pi = Awaited<ReturnType<typeof startPi>>;

export async function startPi(options: PiOptions = {}) {
  const home = realpathSync(options.home ?? mkdtempSync(join(tmpdir(), "plimsoll-pi-")));
  const agentDir = join(home, "agent");
  const cwd = join(home, "project");
  const providers = { ...PROVIDERS, ...options.providers };
  const models = Object.values(providers).flatMap(modelsOf);
  const windows = Object.fromEntries(models.map((model) => [model.id, model.contextWindow]));
  const provider = await startProvider({ ...options, windows });

  writeFiles(cwd, options.files ?? {});
  writeFiles(agentDir, {
    "models.json": modelsFile(providers, provider),
    "settings.json": { retry: { enabled: false }, cacheWarming: "off", ...options.settings },
    ...options.agentFiles,
  });

  const seen = {
    /** Everything that Pi wrote, but for streaming deltas. */
    events: [] as PiRecord[],
    notices: [] as { message: string; level: "info" | "warning" | "error" }[],
    dialogs: [] as Dialog[],
    /** The footer's current texts, by key. */
    status: new Map<string, string | undefined>(),
    /** Failed model calls and compactions, and extensions that threw. */
    errors: [] as string[],
  };
  const answers: (DialogAnswer | ((dialog: Dialog) => DialogAnswer))[] = [];

  function answerDialog(dialog: Dialog) {
    seen.dialogs.push(dialog);
    const queued = answers.shift();
    const answer = typeof queued === "function" ? queued(dialog) : queued;
    const reply = { type: "extension_ui_response", id: dialog.id } as const;
    if (answer === undefined) rpc.write({ ...reply, cancelled: true });
    else rpc.write(typeof answer === "string" ? { ...reply, value: answer } : { ...reply, confirmed: answer });
  }

  function observe(record: PiRecord) {
    if (record.type === "message_update" || record.type === "response") return;
    seen.events.push(record);
    if (record.type === "extension_error") seen.errors.push(`${record.event}: ${record.error}`);
    if (record.type === "compaction_end" && record.errorMessage) seen.errors.push(record.errorMessage);
    if (record.type === "message_end" && record.message.role === "assistant" && record.message.stopReason === "error") {
      seen.errors.push(record.message.errorMessage ?? "The call failed.");
    }
    if (record.type !== "extension_ui_request") return;
    if (record.method === "notify") seen.notices.push({ message: record.message, level: record.notifyType ?? "info" });
    if (record.method === "setStatus") seen.status.set(record.statusKey, record.statusText);
    if (["select", "confirm", "input", "editor"].includes(record.method)) answerDialog(record as Dialog);
  }

  function launch({ model, extensions = [], args = [], env, maxFileKb }: Launch, session: string | undefined) {
    const loaded = [join(import.meta.dirname, "pi-tree-extension.ts"), ...extensions];
    const flags = [
      ...["--offline", "--no-mcp"],
      ...(model ? ["--model", model] : []),
      ...(session ? ["--session", session] : []),
      ...loaded.flatMap((file) => ["--extension", resolve(file)]),
    ];
    return spawnPi([...flags, ...args], cwd, { ...cleanEnvironment(home, agentDir), ...env }, observe, maxFileKb);
  }

  let rpc = launch(
    { model: "messages/200k", ...options },
    options.session && copySession(options.session, agentDir, cwd),
  );
  const state = () => rpc.send({ type: "get_state" });

  /** Sends a prompt or a `/command`, and waits until Pi is idle again. */
  async function prompt(message: string, images?: Images) {
    while ((await state()).isCompacting) await sleep(10);
    const settled = rpc.next((record) => record.type === "agent_settled");
    const { disposition } = await rpc.send({ type: "prompt", message, images });
    if (disposition !== "handled" || (await state()).isStreaming) await settled;
  }

  async function sessionFile() {
    const file = (await state()).sessionFile;
    if (!file) throw new Error("This Pi keeps no session file.");
    return resolve(cwd, file);
  }

  async function close() {
    await rpc.stop();
    await provider.close();
    if (!options.home) rmSync(home, { recursive: true, force: true });
  }

  await state().catch(async (error) => {
    await close();
    throw error;
  });

  return {
    ...seen,
    home,
    agentDir,
    cwd,
    provider,
    prompt,
    state,
    sessionFile,
    stderr: () => rpc.stderr(),
    /** Any RPC command. It throws if Pi reports failure. */
    send: <Command extends RpcCommand>(command: Command) => rpc.send(command),
    nextEvent: (matches: (record: PiRecord) => boolean) => rpc.next(matches),
    /** Runs a `/command` and returns its notices, one to a line. */
    async command(line: string) {
      const before = seen.notices.length;
      await prompt(line);
      return seen.notices
        .slice(before)
        .map((notice) => notice.message)
        .join("\n");
    },
    /** Queues one answer for each coming dialog. A dialog with none is dismissed. */
    answer: (...queued: typeof answers) => void answers.push(...queued),
    setModel(name: string) {
      const [providerName = "", ...id] = name.split("/");
      return rpc.send({ type: "set_model", provider: providerName, modelId: id.join("/") });
    },
    compact: (customInstructions?: string) => rpc.send({ type: "compact", customInstructions }),
    entries: async () => (await rpc.send({ type: "get_entries" })).entries,
    /** Pi's /tree. Going to a user message leaves the leaf just before it. */
    goTo: (entryId: string, how: { summarize?: boolean; label?: string } = {}) =>
      prompt(`/test-tree ${JSON.stringify({ entryId, ...how })}`),
    /** A new process on the same session. The provider, its cache and what was collected carry on. */
    async restart({ crash, ...changes }: Launch & { crash?: boolean } = {}) {
      const session = await sessionFile();
      await rpc.stop(crash ? "crash" : "orderly");
      rpc = launch({ ...options, model: undefined, ...changes }, session);
      await state();
    },
    /** Ends Pi and leaves its files to be looked at. */
    stop: () => rpc.stop(),
    /** Ends Pi and the provider, and removes the temporary folder. */
    close,
    [Symbol.asyncDispose]: close,
  };
}
