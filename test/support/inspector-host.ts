// The built inspector and a Chromium to look at it, for tests and benchmarks.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { type Browser, chromium } from "playwright-core";
import { cleanEnvironment, type Files, writeFiles } from "./pi-home.ts";

const CLI = join(import.meta.dirname, "../../dist/cli.js");
const QUIET_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export interface InspectorHost {
  /** The page's address, token included. */
  url: string;
  /** The folder that the host's sessions were written to. Changes to it are followed live. */
  sessionsDir: string;
  stop(): Promise<void>;
}

export function launchChromium(executablePath: string): Promise<Browser> {
  return chromium.launch({ executablePath, args: QUIET_FLAGS });
}

/** Runs `plimsoll open --browser` on a new agent directory that holds these session files, by name. */
export async function startHost(
  sessions: Files,
  agentFiles: Files = {},
  variables: NodeJS.ProcessEnv = {},
): Promise<InspectorHost> {
  const home = mkdtempSync(join(tmpdir(), "plimsoll-browser-"));
  const agentDir = join(home, "agent");
  const sessionsDir = join(agentDir, "sessions", "--project--");
  writeFiles(sessionsDir, sessions);
  writeFiles(agentDir, agentFiles);
  const env = { ...cleanEnvironment(home, agentDir), ...variables };
  const host = spawn(process.execPath, [CLI, "open", "--browser", "--no-open"], { cwd: home, env });
  const exited = once(host, "exit");
  const errors = text(host.stderr);

  async function stop(): Promise<void> {
    host.kill();
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 3 });
  }

  for await (const line of createInterface(host.stdout)) {
    const url = /http:\S+/.exec(line)?.[0];
    if (url) return { url, sessionsDir, stop };
  }
  await stop();
  throw new Error(`The host printed no address. Has "npm run build" been run?\n${await errors}`);
}
