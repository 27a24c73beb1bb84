// A home in which real Pi has used everything that stores something.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { MODEL, QUESTION, semanticWith } from "../support/embeddings.ts";
import { parkedCar } from "../support/parked-car.ts";
import type { Pi } from "../support/pi.ts";
import { cleanEnvironment, writeFiles } from "../support/pi-home.ts";
import { callTool, DIST, startWithPlimsoll } from "../support/plimsoll-pi.ts";
import { chain, header, jsonLines } from "../support/session-files.ts";

export const SESSION = "agent/sessions/--resumed--/session.jsonl";
export const STORED = {
  pin: "Never push to main.",
  fact: "The staging port is 4711.",
  everywhere: "Releases go out on Tuesdays.",
  individual: "I write British English.",
};

export function command(home: string, ...args: string[]) {
  const env = cleanEnvironment(home, join(home, "agent"));
  return execFileSync(process.execPath, [join(DIST, "cli.js"), ...args], { cwd: home, env, encoding: "utf8" });
}

export function resume(home: string, session: string) {
  const semantic = semanticWith({ staticModel: join(home, "model"), timeoutMs: 30_000 });
  const settings = { ...semantic, persona: { enabled: true }, quality: { enabled: true } };
  // Pi's own prompt names the folder that Pi is installed in.
  const args = ["--system-prompt", "You are a coding agent."];
  return startWithPlimsoll({ home, session, args, env: { TMPDIR: home } }, settings);
}

export async function projectIndexed(pi: Pi) {
  for (let tries = 0; tries < 300; tries++) {
    if ((await pi.command("/context project")).includes("is ready")) return;
    await sleep(200);
  }
  throw new Error(`The project was not indexed: ${pi.notices.at(-1)?.message}`);
}

export async function workIn(home: string) {
  writeFiles(join(home, "model"), MODEL);
  writeFiles(home, {
    "session.jsonl": jsonLines([header({ id: "used" }), ...chain(parkedCar())]),
    "project/cart.js": "export function cartTotal(lines) {\n  return lines.length + 17;\n}\n",
    "project/tax.js": "export function taxRate() {\n  return 0.19;\n}\n",
  });
  execFileSync("git", ["init", "project"], { cwd: home, stdio: "ignore" });
  const pi = await resume(home, join(home, "session.jsonl"));
  try {
    await projectIndexed(pi);
    await pi.command(`/context pin ${STORED.pin}`);
    await pi.command(`/context memory add --scope project ${STORED.fact}`);
    await callTool(pi, "bash", { command: "echo needle-$((6*7)); seq 2100" });
    await pi.command("/context fold");
    await pi.prompt("Why is cartTotal so high?");
    await pi.prompt(QUESTION);
    if (pi.errors.length > 0) throw new Error(pi.errors.join("\n"));
  } finally {
    await pi.close();
  }
  command(home, "memory", "add", STORED.everywhere);
  command(home, "persona", "add", STORED.individual);
  command(home, "search", "automobile");
  command(home, "report", "--format", "json");
}
