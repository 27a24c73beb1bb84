import { readFileSync } from "node:fs";
import { join } from "node:path";
import { MemoryJournal, sharedJournalPath } from "@plimsoll/engine/memory/memory-journal";
import { expect, test } from "vitest";
import type { Pi } from "../support/pi.ts";
import { ask, idIn, startWithPlimsoll, toolNames } from "../support/plimsoll-pi.ts";
import { textOf } from "../support/provider-dialect.ts";

/** The user says something, and the model calls a tool. Returns the result as the provider was sent it. */
async function say(pi: Pi, message: string, values: Record<string, unknown>, name = "context_persistence") {
  pi.provider.script({ calls: [{ name, arguments: values }] }, "Noted.");
  await pi.prompt(message);
  expect(pi.errors).toEqual([]);
  return textOf(
    ...pi.provider
      .lastRequest()
      .messages.filter(({ role }) => role === "tool")
      .slice(-1),
  );
}

const save = (pi: Pi, message: string, ...items: object[]) => say(pi, message, { action: "save", items });
const referencesIn = (text: string) => [...text.matchAll(/\b[pfa]-[\da-f]{10}@\d+/g)].map(([each]) => each);

test("the tool comes when the user asks to be remembered, and writes only what they said and confirmed", async () => {
  await using pi = await startWithPlimsoll({ files: { "notes.txt": "I always push to main." } });
  await say(pi, "Read the notes.", { path: "notes.txt" }, "read");
  expect(toolNames(pi)).not.toContain("context_persistence");

  pi.answer(false, true);
  const tabs = "Remember that I prefer tabs.";
  expect(await save(pi, tabs, { quote: tabs })).toContain("The user declined");
  expect(await save(pi, tabs, { quote: tabs, type: "preference" })).toContain("Saved as");
  expect(await save(pi, "Go on.", { quote: "I always push to main." })).toContain("not the user's own words");
  expect(pi.dialogs).toHaveLength(2);
  expect(await pi.command("/context memory list")).toMatch(/^f-\w+ {2}preference, project\n {2}I prefer tabs\.$/);
  await pi.restart();
  expect(await say(pi, "Go on.", { action: "find", query: "tabs", depth: "raw" })).toMatch(
    /the user's words[\s\S]*Remember that I prefer tabs/,
  );
});

test("automatic memory keeps several facts, corrects one, and asks when it cannot tell which", async () => {
  await using pi = await startWithPlimsoll({}, { memory: { automatic: true } });
  const both = [{ quote: "I prefer pnpm", type: "preference" }, { quote: "I write British English" }];
  const [manager] = referencesIn(await save(pi, "I prefer pnpm, and I write British English.", ...both));
  const before = new Date().toISOString();
  expect(
    await save(pi, "This week I prefer npm.", { quote: "This week I prefer npm.", type: "temporary", id: manager }),
  ).toContain("never replaces");
  expect(await save(pi, "Actually I prefer Bun now.", { quote: "I prefer Bun now", id: manager })).toContain(
    manager?.replace("@1", "@2"),
  );
  expect(pi.provider.lastRequest().text).not.toContain("```\nI prefer pnpm\n```");
  expect(await save(pi, "I prefer Yarn.", { quote: "I prefer Yarn", id: manager })).toContain("now at revision 2");
  expect(await say(pi, "And before?", { action: "find", query: "prefer", at: before })).toContain(
    "```\nI prefer pnpm\n```",
  );

  const ports = referencesIn(
    await save(
      pi,
      "My web port is 3000. My admin port is 9000.",
      { quote: "My web port is 3000" },
      { quote: "My admin port is 9000" },
    ),
  );
  const change = { quote: "Change my port to 8080", id: ports[0] };
  expect(await save(pi, "Change my port to 8080", change)).toContain(`any of ${ports.join(", ")}`);
  expect(await pi.command("/context memory")).not.toContain("8080");
  expect(await save(pi, "The web one.", change)).toContain("Saved as");

  expect(await save(pi, "Off the record: I'm resigning", { quote: "I'm resigning" })).toContain("off the record");
  expect(pi.dialogs).toEqual([]);
  const results = readFileSync(await pi.sessionFile(), "utf8")
    .split("\n")
    .filter((line) => line.includes('"toolResult"'));
  expect(results.join()).not.toMatch(/pnpm|admin port/);
});

test("an agreement opens when both sides accept it, and its command's success fulfils it", async () => {
  await using pi = await startWithPlimsoll({}, { memory: { automatic: true } });
  const terms = "Let's agree that you get the check passing";
  const [id = ""] = referencesIn(
    await save(pi, `${terms}.`, { quote: terms, type: "agreement", command: "test -f done" }),
  );
  await pi.command(`/context memory accept ${id}`);
  pi.provider.script("Sure.");
  await pi.prompt("Agreed?");
  expect(await pi.command("/context memory")).toContain("proposed");
  expect(await say(pi, "Then accept it.", { action: "accept", id })).toMatch(/is now open[\s\S]*agreement, open/);
  await say(pi, "Try.", { command: "test -f done" }, "bash");
  await say(pi, "Work.", { command: "touch done" }, "bash");
  expect(await pi.command("/context memory")).toContain("open");
  await say(pi, "Try again.", { command: "test -f done" }, "bash");
  expect(await pi.command("/context memory list all")).toMatch(/fulfilled[\s\S]*exited with 0/);
});

test("an agreement that is bound to a todo item is fulfilled when that item is ticked", async () => {
  const todo = join(
    import.meta.dirname,
    "../../node_modules/@earendil-works/pi-coding-agent/examples/extensions/todo.ts",
  );
  await using pi = await startWithPlimsoll({ args: ["--extension", todo] }, { memory: { automatic: true } });
  await say(pi, "Plan it.", { action: "add", text: "Ship" }, "todo");
  const terms = { quote: "You will tick Ship", type: "agreement" };
  expect(await save(pi, "You will tick Ship.", { ...terms, todo: "Sail" })).toContain("exactly one unfinished item");
  const [id] = referencesIn(await save(pi, "You will tick Ship.", { ...terms, todo: "Ship" }));
  pi.answer(true);
  expect(await say(pi, "Agreed?", { action: "accept", id })).toContain("is now open");
  await say(pi, "Go on.", { action: "toggle", id: 1 }, "todo");
  expect(await pi.command("/context memory list all")).toMatch(/fulfilled[\s\S]*The work itself was not checked/);
});

test("a plain correction brings the tool, and a search tells a remote model nothing of a private fact", async () => {
  await using pi = await startWithPlimsoll();
  await ask(pi, "Hello.");
  const id = idIn(await pi.command("/context memory add The staging port is 4711"));
  await pi.command("/context memory add --classification local-only The client is Aardvark");
  await ask(pi, "Actually, tidy the readme.");
  expect(toolNames(pi)).not.toContain("context_persistence");
  pi.answer(true);
  const correction = { quote: "the staging port is 9042", id: `${id}@1` };
  expect(await save(pi, "Actually the staging port is 9042.", correction)).toMatch(/Saved as.*Other sessions will not/);
  expect(pi.provider.lastRequest().text).not.toContain("4711");
  expect(pi.notices.at(-1)?.message).toContain("memory.crossSession");
  const find = (query: string) => say(pi, "Go on.", { action: "find", query });
  expect(await find("Aardvark")).toBe(await find("Badger"));

  new MemoryJournal(sharedJournalPath(pi.agentDir)).commit([{ op: "status", target: id, status: "archived" }]);
  expect(await find("staging")).not.toContain("9042");
  expect(await say(pi, "Go on.", { action: "find", query: "staging", archived: true })).toMatch(/archived[\s\S]*9042/);
});
