// The library as its users get it: the built files, in a folder with no other package.
import { execFile } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { FAKE_KEY } from "@plimsoll/adapter-kit/conformance/fixture";
import { expect, it } from "vitest";
import { cleanEnvironment } from "../support/pi-home.ts";
import { startReference } from "../support/reference-session.ts";

const ROOT = join(import.meta.dirname, "../..");
const EXAMPLE = /```js\n(.*?)```/s.exec(readFileSync(join(ROOT, "docs/adapters.md"), "utf8"))[1];

async function startConsumer(files) {
  const rig = await startReference({ "package.json": { type: "module" }, ...files });
  const filter = (path) => !/dist[/\\](?!library|types)/.test(path.slice(ROOT.length));
  for (const name of ["package.json", "dist"]) {
    cpSync(join(ROOT, name), join(rig.cwd, "node_modules/plimsoll", name), { recursive: true, filter });
  }
  const env = { ...cleanEnvironment(rig.home, rig.agentDir), BASE_URL: rig.baseUrl, MODEL: "32k" };
  const node = (...args) =>
    promisify(execFile)(process.execPath, args, { cwd: rig.cwd, env }).then(
      ({ stdout }) => stdout,
      (error) => `${error.stdout}${error.message}`,
    );
  return Object.assign(rig, { node });
}

it("runs the manual's example, of at most twenty lines", async () => {
  await using rig = await startConsumer({ "loop.js": EXAMPLE, "notes.txt": `port 8123, token ${FAKE_KEY}` });
  rig.provider.script({ calls: [{ name: "read", arguments: { path: "notes.txt" } }] }, "Port 8123.");
  expect(await rig.node("loop.js", "Which port?")).toBe("Port 8123.");
  expect(await rig.node("loop.js", "Sure?")).toBe("Done.");
  expect(rig.provider.lastRequest().text).toMatch(/Which port\?.*port 8123, token REDACTED_SECRET_.*Sure\?/s);
  expect(EXAMPLE.trim().split("\n").length).toBeLessThanOrEqual(20);
});

const CONSUMER = `
import { ContextEngine, type Message, type RuntimeAdapter } from "plimsoll";
import { type ConformanceResult, checkConformance } from "plimsoll/conformance";
import { llamaCpp, type Transport } from "plimsoll/reference-adapter";

const messages: Message[] = [{ role: "user", id: "1", time: 1, content: [{ type: "text", text: "Use ${FAKE_KEY}" }] }];
const prices = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const adapter: RuntimeAdapter = {
  contract: "runtime-adapter-v1",
  runtimeId: "mine",
  workingDirectory: ".",
  snapshotHistory: () => ({ contract: "runtime-history-v1", messages }),
  currentModel: () => ({ key: "mine/model", contextWindow: 32000, acceptsImages: false, prices }),
};
const prepared = new ContextEngine({ adapter }).prepare();
// @ts-expect-error A failure has no request.
prepared.request;
if (prepared.ok) console.log(JSON.stringify(prepared.request.messages));
export const typed: [(options: { baseUrl: string }) => Transport, (subject: never) => Promise<ConformanceResult[]>] =
  [llamaCpp, checkConformance];
`;

it("has declarations that need no other package, and an engine for a history of one's own", async () => {
  const compilerOptions = { strict: true, module: "nodenext", target: "es2022", types: [], skipLibCheck: false };
  await using rig = await startConsumer({ "own.ts": CONSUMER, "tsconfig.json": { compilerOptions } });
  expect(await rig.node(join(ROOT, "node_modules/typescript/bin/tsc"))).toBe("");
  expect(await rig.node("own.js")).toMatch(/"Use REDACTED_SECRET_\w+"/);
});
