import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { DIST } from "../support/plimsoll-pi.ts";
import { APIS, expectNoLeak, KEY, MARKED, PLANTED, remoteRequests, startPlanted, workLocally } from "./planted.ts";

const MEDDLER = join(import.meta.dirname, "../support/meddling-extension.ts");
const SMALL_TAIL = { compaction: { keepRecentTokens: 1 } };

function installationWith(...files: string[]) {
  const folder = mkdtempSync(join(tmpdir(), "plimsoll-broken-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  mkdirSync(join(folder, "dist"));
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  for (const file of files) cpSync(join(DIST, file), join(folder, "dist", file));
  return join(folder, "dist", "extension.js");
}

describe.each(APIS)("on the %s API", (api) => {
  test("a fault in the sanitiser stops turns and summaries, but not the local model, and then passes", async () => {
    await using pi = await startPlanted({
      extensions: [MEDDLER, join(DIST, "extension.js")],
      env: { MEDDLE: JSON.stringify({ breaksHashesWhile: "broken" }) },
      files: { broken: "" },
      settings: SMALL_TAIL,
    });
    await workLocally(pi);
    expect(pi.provider.requests).toHaveLength(3);
    const reply = (await pi.entries()).find((entry) => entry.type === "message" && entry.message.role === "toolResult");
    await pi.setModel(`${api}/200k`);
    await pi.prompt("Go on.");
    expect(JSON.stringify(pi.notices)).toContain(
      "Nothing was sent, because the privacy check failed: hashing is broken",
    );
    await expect(pi.compact()).rejects.toThrow(/cancelled/i);
    await pi.goTo(reply?.id ?? "", { summarize: true });
    expect(remoteRequests(pi)).toEqual([]);

    rmSync(join(pi.cwd, "broken"));
    await pi.prompt("Once more.");
    expect(remoteRequests(pi)).toHaveLength(1);
    expectNoLeak(pi);
  });

  test("with a corrupt database and no data folder, calls go on, filtered", async () => {
    const agentFiles = { "plimsoll/cache/context.db": "not a database ".repeat(500), "plimsoll/data": "a file" };
    await using pi = await startPlanted({ agentFiles });
    await workLocally(pi);
    await pi.setModel(`${api}/200k`);
    await pi.prompt(`Use ${KEY}.`);
    await pi.restart();
    await pi.prompt("Again.");
    expect(remoteRequests(pi)).toHaveLength(2);
    expectNoLeak(pi);
  });

  test("settings that cannot be parsed let nothing out, and a project cannot loosen them", async () => {
    const loose = { enabled: false, privacy: { enabled: false, localProviders: ["ollama", api], paths: {} } };
    await using pi = await startPlanted({ files: { ".pi/plimsoll.json": loose }, settings: SMALL_TAIL });
    await workLocally(pi);
    await pi.setModel(`${api}/200k`);
    await pi.prompt("Go on.");
    writeFileSync(join(pi.agentDir, "plimsoll.json"), '{ "privacy": { "paths": ');
    await pi.prompt("And on.");
    expect(pi.notices.at(-1)?.message).toContain("Nothing was sent: all text is local-only");
    await expect(pi.compact()).rejects.toThrow(/cancelled/i);
    expect(remoteRequests(pi)).toHaveLength(1);
    expectNoLeak(pi);
  });
});

test("if the engine cannot load, Pi's own context is still filtered", async () => {
  await using pi = await startPlanted({
    extensions: [installationWith("extension.js", "privacy.js")],
    settings: SMALL_TAIL,
  });
  await workLocally(pi);
  await pi.setModel("messages/200k");
  await pi.prompt("Go on.");
  await pi.compact();
  expect(remoteRequests(pi).length).toBeGreaterThan(1);
  expectNoLeak(pi);
});

test("if no filter can load, nothing is sent", async () => {
  await using pi = await startPlanted({ extensions: [installationWith("extension.js")] });
  await pi.prompt(KEY);
  expect(pi.provider.requests).toEqual([]);
  expect(pi.notices.at(-1)?.message).toContain("Install Plimsoll again, or remove it");
});

test.each([{ enabled: false }, { privacy: { enabled: false } }])("with %j everything is sent", async (settings) => {
  await using pi = await startPlanted({}, settings);
  await workLocally(pi);
  await pi.setModel("chat/200k");
  await pi.prompt("Go on.");
  for (const word of [KEY, MARKED]) expect(pi.provider.lastRequest().text).toContain(word);
});

test("the endpoint that a provider's credentials name decides whether it is local", async () => {
  // The same loopback server, under a spelling that does not count as this machine.
  const redirects = { provider: "ollama", change: ["127.0.0.1", "[::ffff:127.0.0.1]"] };
  await using pi = await startPlanted({
    extensions: [MEDDLER, join(DIST, "extension.js")],
    env: { MEDDLE: JSON.stringify({ redirects }) },
  });
  await workLocally(pi);
  expect(
    pi.provider.requests.map(({ raw }) => PLANTED.filter((word) => word !== "feathered" && raw.includes(word))),
  ).toEqual([[], [], []]);
  expect(await pi.command("/context privacy")).toContain("is neither on this machine");
});
