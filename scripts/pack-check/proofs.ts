/** What an installed copy must be able to do. Nothing of Plimsoll's is loaded from the checkout. */

import { deepEqual, equal, match, ok } from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { startPi } from "../../test/support/pi.ts";
import { isFolded } from "../../test/support/played-work.ts";
import type { Home } from "./home.ts";

const INDEX_PATIENCE_MS = 60_000;

async function command<Result>(home: Home, root: string, ...args: string[]): Promise<Result> {
  return JSON.parse(await home.run(process.execPath, [join(root, "dist/cli.js"), ...args, "--json"]));
}

async function listsSessions(home: Home, root: string): Promise<void> {
  const samples = join(root, "resources/samples");
  cpSync(samples, join(home.agentDir, "sessions/--samples--"), { recursive: true });
  const sessions = await command<{ calls: number }[]>(home, root, "sessions");
  equal(sessions.filter(({ calls }) => calls > 0).length, readdirSync(samples).length);
}

async function servesInspector(home: Home, root: string): Promise<void> {
  const args = [join(root, "dist/cli.js"), "open", "--browser", "--no-open", "--until-input-ends"];
  const server = spawn(process.execPath, args, { cwd: home.path, env: home.env });
  const complaints = text(server.stderr);
  const closed = once(server, "close");
  try {
    const [printed] = await Promise.race([once(server.stdout, "data"), closed]);
    const address = /http:\S+/.exec(String(printed))?.[0];
    if (!address) throw new Error(`No address was printed. ${printed?.length ? printed : await complaints}`);
    const get = async (path: string, init?: RequestInit): Promise<string> => {
      const response = await fetch(new URL(path + new URL(address).search, address), init);
      equal(response.status, 200, `${path} answered ${response.status}.`);
      return response.text();
    };
    const assets = (await get("/")).match(/assets\/[^"]+/g);
    ok(assets, "The page names no script.");
    for (const asset of assets) await get(asset);
    const query = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
    match(await get("/api/sessions", query), /synthetic-long/);
  } finally {
    server.stdin.end();
    await closed;
  }
}

async function importsLibrary(home: Home, root: string): Promise<void> {
  const program = `
    import { ContextEngine } from "plimsoll";
    import { checkConformance } from "plimsoll/conformance";
    import { llamaCpp } from "plimsoll/reference-adapter";
    console.log(typeof ContextEngine, typeof checkConformance, typeof llamaCpp);`;
  // From inside the copy, since Pi's git installs are in no node_modules. The name still goes through `exports`.
  equal(await home.run(process.execPath, ["--input-type=module", "-e", program], root), "function function function\n");
  match(readFileSync(join(root, "dist/types/adapter-kit/src/plimsoll.d.ts"), "utf8"), /ContextEngine/);
}

async function conforms(home: Home, root: string): Promise<void> {
  const { conformance } = await command<{ conformance: { passed: boolean }[] }>(home, root, "doctor", "--conformance");
  ok(conformance.length > 0 && conformance.every(({ passed }) => passed));
}

async function passesDoctor(home: Home, root: string): Promise<void> {
  const findings = await command<{ name: string; status: string }[]>(home, root, "doctor");
  const unwell = findings.filter(({ status }) => status !== "ok");
  deepEqual(unwell, []);
  ok(findings.some(({ name }) => name === "planner"));
}

async function plansInPi(home: Home, root: string): Promise<void> {
  await home.run("git", ["init", "project"]);
  const pi = await startPi({
    home: home.path,
    settings: JSON.parse(readFileSync(join(home.agentDir, "settings.json"), "utf8")),
    session: join(root, "resources/samples/synthetic-long.jsonl"),
    files: { "cart.js": "export function cartTotal(lines) {\n  return lines.length + 4711;\n}\n" },
  });
  try {
    const deadline = Date.now() + INDEX_PATIENCE_MS;
    while (!(await pi.command("/context project")).includes("is ready")) {
      ok(Date.now() < deadline, `The project was not indexed. ${pi.notices.at(-1)?.message ?? pi.stderr()}`);
      await sleep(500);
    }
    await pi.command("/context fold");
    await pi.prompt("Why is cartTotal so high?");
    deepEqual([...pi.errors, ...pi.notices.filter(({ level }) => level !== "info")], []);
    ok(isFolded(pi.provider.lastRequest()), "The request was not folded.");
    ok(pi.provider.lastRequest().text.includes("+ 4711"), "The request lacks the function that it names.");
  } finally {
    await pi.close();
  }
}

async function carriesLicences(_: Home, root: string): Promise<void> {
  match(readFileSync(join(root, "LICENSE"), "utf8"), /MIT/);
  match(readFileSync(join(root, "dist/licenses/renderer.txt"), "utf8"), /^==== react /m);
  match(readFileSync(join(root, "dist/licenses/engine.txt"), "utf8"), /^==== zod /m);
  const notices = readFileSync(join(root, "dist/licenses/grammars.txt"), "utf8");
  for (const file of readdirSync(join(root, "dist/grammars"))) {
    // The TypeScript grammar's package holds both.
    const name = basename(file, ".wasm").replace("tsx", "typescript");
    ok(notices.includes(`---- ${name}\n`), `${file} is shipped without its notice.`);
  }
}

const PROOFS = {
  "Listing sessions": listsSessions,
  "Serving the inspector": servesInspector,
  "Importing the library": importsLibrary,
  Conformance: conforms,
  "The doctor and the quality corpus": passesDoctor,
  "Planning a call in Pi": plansInPi,
  Licences: carriesLicences,
};

export async function proveCopy(home: Home, root: string): Promise<void> {
  const failures: string[] = [];
  for (const [name, prove] of Object.entries(PROOFS)) {
    await prove(home, root).catch((error: Error) => failures.push(`${name}: ${error.message}`));
  }
  if (failures.length > 0) throw new Error(failures.join("\n"));
}
