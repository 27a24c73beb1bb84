import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { llamaCpp } from "@plimsoll/adapter-kit/reference-adapter";
import { promptTokens } from "@plimsoll/core/history/message";
import { expect, it, onTestFinished, vi } from "vitest";
import { findLlamaServer } from "../../scripts/bootstrap/llama.js";
import { writeFiles } from "../support/pi-home.ts";
import { startReference } from "../support/reference-session.ts";
import { writeTinyModel } from "../support/tiny-model.ts";

const ON = { localKvReuse: { enabled: true } };
const LLAMA = findLlamaServer();
if (!LLAMA)
  console.warn("Skipped the test against llama-server, which `node scripts/bootstrap/get-llama.js` installs.");

/** Port 0 takes any free one. */
async function startLlama(model, port = 0) {
  const flags = ["--model", model, "--host", "127.0.0.1", "--port", `${port}`, "--threads", "1", "--offline"];
  const server = spawn(LLAMA, flags, { stdio: ["ignore", "ignore", "pipe"], env: { PATH: process.env.PATH } });
  const exited = once(server, "exit");
  const stop = async () => void (server.kill("SIGKILL") && (await exited));
  onTestFinished(stop);
  let log = "";
  server.stderr.on("data", (data) => {
    log += data;
  });
  const baseUrl = await vi.waitFor(async () => {
    const [, url] = /listening on (http:\/\/127\.0\.0\.1:\d+)\s/.exec(log) ?? expect.fail(log);
    expect((await fetch(`${url}/health`)).ok).toBe(true);
    return url;
  }, 30_000);
  return { baseUrl, port: Number(new URL(baseUrl).port), stop };
}

async function ask(session) {
  session.append("tell me more about the tides");
  const result = await session.complete();
  expect(result).toMatchObject({ ok: true });
  return { ...result.localKv, reused: result.reply.usage.cacheRead, tokens: promptTokens(result.reply.usage) };
}

it.skipIf(!LLAMA)("reuses llama-server's tokens on a hit, and none after any change or a restart", async () => {
  await using rig = await startReference();
  const [first, second] = [join(rig.home, "first.gguf"), join(rig.home, "second.gguf")];
  writeTinyModel(first, 1);
  writeTinyModel(second, 2);
  let server = await startLlama(first);
  const model = { provider: "llama.cpp", id: "tiny", contextWindow: 8192 };
  const complete = llamaCpp({ baseUrl: server.baseUrl, body: { max_tokens: 4, temperature: 0 } });
  const options = { model, complete, tools: [], settings: ON };
  const session = rig.open(options);
  const expectMissThenHit = async (reason) => {
    const missed = await ask(session);
    expect(missed).toMatchObject({ outcome: "miss", reused: 0, reason: expect.stringContaining(reason) });
    const hit = await ask(session);
    expect(hit.outcome).toBe("hit");
    expect(hit.reused).toBeGreaterThanOrEqual(missed.tokens);
  };
  await expectMissThenHit("No earlier request");

  session.setModel({ ...model, id: "renamed" });
  await expectMissThenHit("changed");

  await ask(rig.open({ ...options, file: join(rig.home, "other.jsonl") }));
  await expectMissThenHit("no longer holds");

  await server.stop();
  server = await startLlama(first, server.port);
  await expectMissThenHit("no longer holds");

  await server.stop();
  server = await startLlama(second, server.port);
  await expectMissThenHit("changed");
});

it("is off by default, and replays in full for anything but a hit", async () => {
  await using rig = await startReference();
  const localKv = {
    contract: "local-kv-runtime-port-v1",
    identify: vi.fn(async () => ({ modelRevision: "1", runtimeRevision: "1" })),
    tryReuse: vi.fn(async () => "hit"),
    remember: async () => {},
  };
  const complete = Object.assign(
    vi.fn(async () => ({ content: "More." })),
    { localKv },
  );
  const session = rig.open({ complete });
  const next = async () => [(await ask(session)).outcome, complete.mock.lastCall[1].localKv];
  expect(await next()).toEqual([undefined, undefined]);
  expect(localKv.identify).not.toHaveBeenCalled();

  writeFiles(rig.agentDir, { "plimsoll.json": ON });
  expect([await next(), await next()]).toEqual([
    ["miss", "replay"],
    ["hit", "reuse"],
  ]);
  localKv.tryReuse.mockResolvedValueOnce("rejected").mockRejectedValueOnce(new Error("gone"));
  expect([await next(), await next()]).toEqual([
    ["rejected", "replay"],
    ["unavailable", "replay"],
  ]);
  writeFiles(rig.agentDir, { "plimsoll.json": { ...ON, privacy: { remoteDefaultAllowed: ["normal"] } } });
  expect(await next()).toEqual(["miss", "replay"]);
});
