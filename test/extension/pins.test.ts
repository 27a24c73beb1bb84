import { readFileSync, writeFileSync } from "node:fs";
import { MemoryJournal, sharedJournalPath } from "@plimsoll/engine/memory/memory-journal";
import { expect, test } from "vitest";
import { ask, callTool, idIn, startWithPlimsoll, toolNames } from "../support/plimsoll-pi.ts";
import { scratchFolder } from "../support/session-files.ts";

test("a pin is sent after /tree, while Plimsoll only observes, and when planning fails", async () => {
  const replacer = `export default (pi) => pi.on("context", ({ messages }) =>
    JSON.stringify(messages.at(-1)).includes("Break") ? { messages: [{ role: "user", content: "Replaced", timestamp: 1 }] } : undefined);`;
  await using pi = await startWithPlimsoll({ agentFiles: { "extensions/replacer.js": replacer } });
  await ask(pi, "One.");
  await pi.command("/context pin Answer in Welsh");
  await pi.command("/context pin --classification local-only The client is Aardvark");
  await ask(pi, "Two.");
  const first = (await pi.entries()).find((entry) => entry.type === "message" && entry.message.role === "user");
  await pi.goTo(first?.id ?? "");
  const sent = [await ask(pi, "Elsewhere.")];
  await pi.command("/context off");
  sent.push(await ask(pi, "Observed."));
  await pi.command("/context on");
  sent.push(await ask(pi, "Planned again."), await ask(pi, "Break it."));
  expect(pi.notices.at(-1)?.message).toContain("Planning failed");
  expect(sent.map((text) => text.match(/Welsh|Aardvark/g))).toEqual(Array(4).fill(["Welsh"]));
});

test("unpinning folds a short session only if signed thinking has followed the pin", async () => {
  await using pi = await startWithPlimsoll();
  const pin = async (text: string) => idIn(await pi.command(`/context pin ${text}`));
  const [welsh, whisper] = [await pin("Answer in Welsh"), await pin("Whisper")];
  await ask(pi, "One.");
  await pi.command(`/context unpin ${welsh}`);
  const fewer = await ask(pi, "Two.");
  expect(fewer.match(/Welsh|Whisper|<pinned>|One\./g)).toEqual(["<pinned>", "Whisper", "One."]);
  await pi.restart();
  expect((await ask(pi, "Three.")).startsWith(fewer)).toBe(true);
  await pi.command(`/context unpin ${whisper}`);
  expect(await ask(pi, "Four.")).not.toMatch(/Whisper|pinned>/);
  expect(toolNames(pi)).not.toContain("context_recall");

  const rhyme = await pin("Rhyme");
  pi.provider.script({ thinking: "Hmm.", text: "Fine, divine." });
  await pi.prompt("Five.");
  await pi.command(`/context unpin ${rhyme}`);
  expect(await ask(pi, "Six.")).not.toMatch(/Rhyme|Hmm/);
});

test("a message that is labelled ds4:pin outlasts a compaction", async () => {
  await using pi = await startWithPlimsoll(
    { settings: { compaction: { keepRecentTokens: 1 } } },
    { compaction: { model: "none" } },
  );
  await callTool(pi, "bash", { command: "seq 70001 70400" });
  const result = (await pi.entries()).find((entry) => entry.type === "message" && entry.message.role === "toolResult");
  for (const step of [1, 2, 3, 4, 5, 6]) await callTool(pi, "bash", { command: `seq ${step}00000 ${step}01500` });
  await pi.compact();
  expect(await ask(pi, "Go on.")).not.toContain("70200");
  const label = { type: "label", id: "l", parentId: (await pi.entries()).at(-1)?.id, timestamp: new Date() };
  const line = JSON.stringify({ ...label, targetId: result?.id, label: "ds4:pin numbers" });
  writeFileSync(await pi.sessionFile(), `${line}\n`, { flag: "a" });
  await pi.restart();
  const kept = await ask(pi, "And on.");
  expect(kept).toMatch(/<kept>[\s\S]*70200[\s\S]*<\/kept>/);
  expect((await ask(pi, "And on.")).match(/70200/g)).toHaveLength(1);
});

test("a removed pin does not come back while the journal of removals cannot be read", async () => {
  await using pi = await startWithPlimsoll();
  const target = idIn(await pi.command("/context pin Whisper"));
  await ask(pi, "One.");
  expect(await pi.command(`/context unpin ${target} use ghp_${"a1B2c3D4e5F6".repeat(3)}`)).toContain("never stored");
  const journal = new MemoryJournal(sharedJournalPath(pi.agentDir));
  journal.commit([{ op: "remove", target }]);
  const { path } = journal;
  writeFileSync(path, readFileSync(path, "utf8").replace("memory-v1", "memory-v2"));
  expect(await ask(pi, "Two.")).not.toContain("Whisper");
  expect(pi.notices.at(-1)?.message).toContain("Pins and memories are left out");
  expect(await pi.command("/context pin Shout")).toContain("cannot read");
});

test("a pin from before the first message outlasts quitting, and is in the session's file once there is one", async () => {
  const home = scratchFolder();
  await using first = await startWithPlimsoll({ home });
  const answer = await first.command("/context pin Answer in Welsh");
  await first.command(`/context unpin ${idIn(await first.command("/context pin Whisper"))}`);
  await first.stop();
  await using pi = await startWithPlimsoll({ home, args: /--session-id \S+/.exec(answer)[0].split(" ") });
  await pi.command("/context pin Rhyme");
  expect((await ask(pi, "One.")).match(/Welsh|Whisper|Rhyme/g)).toEqual(["Welsh", "Rhyme"]);
  expect(readFileSync(await pi.sessionFile(), "utf8")).toContain('"text":"Rhyme"');
});

test("a pin from before the first message is not sent in another project's session of the same id", async () => {
  const [home, args] = [scratchFolder(), ["--session-id", "main"]];
  await using first = await startWithPlimsoll({ home, args });
  await first.command("/context pin Answer in Welsh");
  await first.command("/context pin --scope branch Rhyme");
  await first.stop();
  await using other = await startWithPlimsoll({ args, env: { PI_CODING_AGENT_DIR: first.agentDir } });
  expect(await other.command("/context pins")).not.toMatch(/Welsh|Rhyme/);
  await using again = await startWithPlimsoll({ home, args });
  expect((await ask(again, "One.")).match(/Welsh|Rhyme/g)).toEqual(["Welsh", "Rhyme"]);
});

test("a record that reached the journal unchecked is still filtered", async () => {
  await using pi = await startWithPlimsoll();
  const text = "Sign in with DB_PASSWORD=Zq8vK2mX9wLp for [ds4:local-only]Aardvark[/ds4:local-only]";
  const contents = [
    { kind: "pin", text },
    { kind: "fact", type: "preference", text },
  ] as const;
  new MemoryJournal(sharedJournalPath(pi.agentDir)).commit(
    contents.map((content) => ({
      op: "add",
      target: content.kind,
      scope: { kind: "individual" },
      content,
      sources: [],
    })),
  );
  const sent = await ask(pi, "One.");
  expect(sent.match(/Sign in|Zq8v|Aardvark/g)).toEqual(["Sign in", "Sign in"]);
});
