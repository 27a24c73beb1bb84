// Runs the built `plimsoll` command on a scratch agent directory.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { cacheDatabasePath } from "@plimsoll/engine/storage/cache-location";
import { expect } from "vitest";
import { scratchAgentDir } from "./library.ts";
import { cleanEnvironment } from "./pi-home.ts";
import { nodeCommand } from "./pi-rpc.ts";
import { chain, fileWith, header, jsonLines } from "./session-files.ts";

const CLI = join(import.meta.dirname, "../../dist/cli.js");

export function commandIn({ home, agentDir }: { home: string; agentDir: string }, maxFileKb?: number) {
  const launch = (...args) =>
    spawn(...nodeCommand([CLI, ...args], maxFileKb), { cwd: home, env: cleanEnvironment(home, agentDir) });
  async function run(...args) {
    const child = launch(...args);
    const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
    return { stdout, stderr, status };
  }
  async function json(...args) {
    const { stdout, stderr, status } = await run(...args, "--json");
    expect({ stderr, status }).toEqual({ stderr: "", status: 0 });
    return JSON.parse(stdout);
  }
  return { launch, run, json };
}

export function commandHome() {
  const place = scratchAgentDir();
  const add = (id, rows) => fileWith(jsonLines([header({ id }), ...chain(rows)]), place.pathOf(id));
  return { ...place, ...commandIn(place), add, database: cacheDatabasePath(place.agentDir) };
}
