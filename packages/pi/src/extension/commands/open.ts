import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import type { Lines, Subcommand } from "./subcommand.ts";

const START_UP_MS = 30_000;

/** The one server of this Pi. It outlasts a switch of session, as the module does. */
let served: { child: ChildProcessWithoutNullStreams; path: string | undefined; url: string } | undefined;

export const open: Subcommand = {
  summary: "Open the inspector at this session",
  usage: "[stop]",
  choices: ["stop"],
  whileDisabled: true,
  async run({ session, text }): Promise<Lines> {
    if (text.trim() === "stop") return [stop() ? "Stopped the inspector." : "This Pi is serving no inspector."];
    if (text.trim() !== "") throw new Error("Usage: /context open [stop]");
    const path = session.upkeep.sessionPath();
    if (!served || served.path !== path) {
      stop();
      const child = startCommand(path, session.agentDir);
      const url = await addressFrom(child);
      if (url === null) return ["Opened the desktop app."];
      // Another may have come up meanwhile, if the command was given twice.
      stop();
      served = { child, path, url };
      child.once("exit", () => {
        if (served?.child === child) served = undefined;
      });
    }
    return [
      `The inspector is at this address until Pi exits, or /context open stop:`,
      served.url,
      ...(path ? [] : ["This session has no file yet, so it opens at the list of sessions."]),
    ];
  },
};

function stop(): boolean {
  const child = served?.child;
  served = undefined;
  child?.stdin.end();
  return child !== undefined;
}

/** The server ends when its input does, which is also what happens if Pi is killed. */
function startCommand(path: string | undefined, agentDir: string): ChildProcessWithoutNullStreams {
  const cli = fileURLToPath(new URL("cli.js", import.meta.url));
  if (!existsSync(cli)) throw new Error(`${cli} is missing. Install Plimsoll again, or run npm run build.`);
  // Where Pi is a compiled Bun program, its own path would start another Pi.
  const node = process.versions.bun ? "node" : process.execPath;
  const args = [cli, "open", "--json", "--until-input-ends", ...(path ? [path] : [])];
  return spawn(node, args, { env: { ...process.env, PI_CODING_AGENT_DIR: agentDir }, windowsHide: true });
}

/** Null if the desktop app was started instead. */
async function addressFrom(child: ChildProcessWithoutNullStreams): Promise<string | null> {
  let complaints = "";
  child.stderr.on("data", (chunk) => {
    complaints += chunk;
  });
  child.stdin.on("error", () => {});
  const timer = setTimeout(() => child.kill(), START_UP_MS);
  const line = await new Promise<string>((resolve, reject) => {
    const fail = (cause: string): void => reject(new Error(`The inspector did not start: ${cause}`));
    createInterface({ input: child.stdout }).once("line", resolve);
    child.once("error", ({ message }) => fail(`it needs Node 22.19 or later on the PATH (${message}).`));
    child.once("close", () => fail(complaints.trim().split("\n").at(-1) || "it gave no answer."));
  }).finally(() => clearTimeout(timer));
  // It must not keep Pi from exiting.
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Partial<Socket>).unref?.();
  return JSON.parse(line).url;
}
