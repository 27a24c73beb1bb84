// The built `plimsoll` command, on a scratch agent directory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { cleanEnvironment } from "../support/pi-home.ts";
import { nodeCommand } from "../support/pi-rpc.ts";
import { DIST } from "../support/plimsoll-pi.ts";

export const hasNoFileLimit = process.platform === "win32";

export const databaseIn = (agentDir: string) => join(agentDir, "plimsoll/cache/context.db");

export function startCommand(agentDir: string, args: string[], maxFileKb?: number) {
  const home = dirname(agentDir);
  const options = { cwd: home, env: cleanEnvironment(home, agentDir) };
  const child = spawn(...nodeCommand([join(DIST, "cli.js"), ...args], maxFileKb), options);
  const ended = Promise.all([text(child.stdout), text(child.stderr), once(child, "close")]);
  return { child, result: ended.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })) };
}

export const run = (...given: Parameters<typeof startCommand>) => startCommand(...given).result;

/** What a command that must succeed prints. */
export async function answer(agentDir: string, ...args: string[]) {
  const { status, stdout, stderr } = await run(agentDir, [...args, "--json"]);
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

/** Asks the inspector at an address. A failure is its `{ error }`. */
export const askerOf =
  (url: string) =>
  async (name: string, input: object = {}) => {
    const address = new URL(url);
    address.pathname = `/api/${name}`;
    return (await fetch(address, { method: "POST", body: JSON.stringify(input) })).json();
  };
