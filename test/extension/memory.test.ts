import { execFileSync } from "node:child_process";
import { appendFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MemoryJournal, sharedJournalPath } from "@plimsoll/engine/memory/memory-journal";
import { expect, onTestFinished, test } from "vitest";
import type { Pi } from "../support/pi.ts";
import { cleanEnvironment } from "../support/pi-home.ts";
import { ask, DIST, idIn, startWithPlimsoll, storedFiles, toolNames } from "../support/plimsoll-pi.ts";

const PIN = String.raw`don't use C:\tmp "ever"`;
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

const times = (text: string, part: string) => text.split(part).length - 1;
const dropCache = (pi: Pi) =>
  rmSync(join(pi.agentDir, "plimsoll/cache"), { recursive: true, force: true, maxRetries: 5 });

const inspect = async (pi: Pi, call: number) =>
  JSON.parse(
    execFileSync(
      process.execPath,
      [join(DIST, "cli.js"), "inspect", await pi.sessionFile(), "--call", `${call}`, "--json"],
      {
        env: cleanEnvironment(pi.home, pi.agentDir),
        encoding: "utf8",
      },
    ),
  ).items;

test("a pin and a corrected fact reach the provider after a compaction, a restart and loss of the cache", async () => {
  await using pi = await startWithPlimsoll(
    { settings: { compaction: { keepRecentTokens: 1 } } },
    { compaction: { model: "none" } },
  );
  const first = await ask(pi, "Hello.");
  await pi.command(`/context pin ${PIN}`);
  const fact = idIn(await pi.command("/context memory add The staging port is 4711"));
  const pinned = await ask(pi, "Tidy the readme.");
  expect(pinned.startsWith(first)).toBe(true);
  expect(pinned).toContain(`\`\`\`\n${PIN}\n\`\`\``);
  expect(pinned).not.toContain("4711");
  expect(toolNames(pi)).not.toContain("context_persistence");

  await ask(pi, "Which port does staging use?");
  const again = await ask(pi, "Is the staging port open?");
  expect([times(again, PIN), times(again, "4711")]).toEqual([1, 1]);
  await pi.restart();
  expect((await ask(pi, "Go on.")).startsWith(again)).toBe(true);

  expect(await pi.command("/context memory add The staging port is 9042")).toContain(`${fact} is about the same thing`);
  await pi.command(`/context memory supersede ${fact} The staging port is 9042`);
  const corrected = await ask(pi, "Check the staging port.");
  expect([times(corrected, PIN), times(corrected, "4711"), times(corrected, "9042")]).toEqual([1, 0, 1]);

  await pi.compact();
  dropCache(pi);
  await pi.restart({ crash: true });
  const later = await ask(pi, "Connect to the staging port.");
  expect([times(later, PIN), times(later, "4711"), times(later, "9042")]).toEqual([1, 0, 1]);
  expect(await pi.command(`/context memory history ${fact}`)).toMatch(/1\. .*4711\n2\. .*9042/);

  const plans = storedFiles(pi, "data/plans").map((file) => readFileSync(file, "utf8"));
  expect(plans.join()).not.toMatch(/tmp|staging/);
  expect(await inspect(pi, 2)).toContainEqual(expect.objectContaining({ kind: "pins", reason: "You pinned it" }));
});

test("a pin follows a fork as its own, stays over the cap, and goes at once when unpinned or removed", async () => {
  await using pi = await startWithPlimsoll({}, { context: { maxPinnedTokens: 10 } });
  await ask(pi, "One.");
  await ask(pi, "Two.");
  const answer = await pi.command("/context pin Answer in Welsh");
  expect(answer).toContain("All are still sent");
  await pi.command("/context pin --scope branch Mind the gap");
  const removed = idIn(await pi.command("/context pin Whisper"));
  expect(await pi.command(`/context pin use ${TOKEN}`)).toContain("secrets are never stored");
  expect(await pi.command("/context pin the plan --classification local-only")).toContain("cannot go there");
  expect(await ask(pi, "Three.")).toMatch(/Welsh[\s\S]*Mind the gap[\s\S]*Whisper/);

  new MemoryJournal(sharedJournalPath(pi.agentDir)).commit([{ op: "remove", target: removed }]);
  expect(await ask(pi, "Four.")).not.toContain("Whisper");
  expect((await inspect(pi, 3)).filter(({ kind }: { kind: string }) => kind === "pins")).toHaveLength(3);

  const parent = await pi.sessionFile();
  const { messages } = await pi.send({ type: "get_fork_messages" });
  await pi.send({ type: "fork", entryId: messages[1]?.entryId ?? "" });
  const forked = await ask(pi, "Another way.");
  expect([times(forked, "Welsh"), times(forked, "Mind the gap"), times(forked, "Whisper")]).toEqual([1, 0, 0]);
  await pi.command(`/context unpin ${idIn(answer)}`);
  expect(await ask(pi, "Go on.")).not.toContain("Welsh");
  await pi.send({ type: "switch_session", sessionPath: parent });
  expect(await ask(pi, "Back again.")).toContain("Welsh");
});

test("a private pin goes only to a local model, and so does the reply that saw it", async () => {
  await using pi = await startWithPlimsoll({ model: "chat/200k" }, { privacy: { localProviders: ["chat"] } });
  await pi.command("/context pin --classification local-only The client is Aardvark");
  await pi.command("/context pin Bill [ds4:sensitive]Zebra Holdings[/ds4:sensitive] monthly");
  expect(await ask(pi, "Who is it?", "It is an anteater of sorts.")).toMatch(/Aardvark[\s\S]*Zebra/);
  await pi.setModel("messages/200k");
  const remote = await ask(pi, "Go on.");
  expect(remote).not.toMatch(/Aardvark|Zebra|anteater/);
  expect(remote).toContain("Bill [withheld by the user's privacy settings: sensitive] monthly");
  await pi.restart();
  expect((await ask(pi, "And on.")).startsWith(remote)).toBe(true);
});

test("project memory crosses sessions only when asked to, and an exclusion outlasts the cache", async () => {
  const home = mkdtempSync(join(tmpdir(), "plimsoll-memory-"));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  await using pi = await startWithPlimsoll({ home });
  await pi.command("/context pin --scope project Said before any reply");
  await pi.send({ type: "new_session" });
  await ask(pi, "Hello.");
  await pi.command("/context pin --scope project Deploy on Tuesdays");
  await pi.command("/context pin Only here");
  const { sessionId } = await pi.state();
  const source = await pi.sessionFile();
  const broken = source.replace(/\.jsonl$/, "-copy.jsonl");
  writeFileSync(broken, readFileSync(source, "utf8").replace(sessionId, "other").replace("Tuesdays", "Fridays"));
  appendFileSync(broken, '{"type":"custom","id":\n');

  await pi.send({ type: "new_session" });
  expect(await ask(pi, "Hello.")).not.toMatch(/Tuesdays|before any reply/);
  await pi.command("/context config set memory.crossSession true");
  const shared = await ask(pi, "Go on.");
  expect(shared).toMatch(/before any reply[\s\S]*Tuesdays/);
  expect(shared).not.toMatch(/Only here|Fridays/);
  expect(pi.notices.map(({ message }) => message).join()).toContain(`leaves out ${broken}`);
  await pi.restart();
  expect((await ask(pi, "And on.")).startsWith(shared)).toBe(true);

  await pi.command(`/context memory exclude ${sessionId}`);
  dropCache(pi);
  await pi.restart();
  expect(await ask(pi, "Go on.")).not.toContain("Tuesdays");
  await pi.command(`/context memory include ${sessionId}`);
  expect(await ask(pi, "Go on.")).toContain("Tuesdays");
});

test("a large pin is in every call of a turn that outgrows the window, and in the retry of one that is refused", async () => {
  const lines = (name: string) =>
    Array.from({ length: 500 }, (_, line) => `${name} has line ${line} and little else`).join("\n");
  const names = ["a", "b", "c", "d", "e", "f", "g", "h"];
  await using pi = await startWithPlimsoll(
    { model: "messages/32k", files: Object.fromEntries(names.map((name) => [name, lines(name)])) },
    { compaction: { model: "none" } },
  );
  await pi.command(`/context pin ${PIN} ${"and take care ".repeat(270)}`);
  const reads = names.map((path) => ({ calls: [{ name: "read", arguments: { path } }] }));
  pi.provider.script(...reads, { error: "prompt is too long: 40000 tokens > 32000 maximum", status: 400 }, "Done.");
  await pi.prompt("Read them all.");
  expect(pi.provider.lastRequest().text).toContain("<folded-history>");
  expect(pi.provider.requests.map(({ text }) => times(text, PIN))).toEqual(Array(10).fill(1));
});

test("a pin that DS4 stored is sent without its secret, and can be unpinned", async () => {
  await using pi = await startWithPlimsoll();
  await ask(pi, "Hello.");
  const item = { id: "ds4-pin", scope: "session", content: `Push with ${TOKEN} only`, createdAt: 1 };
  const data = { schemaVersion: 1, mutationId: "m", createdAt: 1, operation: "add", item };
  const parentId = (await pi.entries()).at(-1)?.id;
  const entry = { type: "custom", id: "d", parentId, timestamp: new Date(), customType: "ds4-context-pin-v1", data };
  appendFileSync(await pi.sessionFile(), `${JSON.stringify(entry)}\n`);
  await pi.restart();
  const sent = await ask(pi, "Go on.");
  expect(sent).toMatch(/Push with REDACTED_SECRET_\w+ only/);
  await pi.restart();
  expect((await ask(pi, "And on.")).startsWith(sent)).toBe(true);
  await pi.command("/context unpin ds4-pin");
  expect(await ask(pi, "Go on.")).not.toContain("Push with");
});
