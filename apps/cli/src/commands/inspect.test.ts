import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { fileWith, reply, scratchFolder, sessionFile, usage, user } from "../../../../test/support/session-files.ts";

function inspect(...args) {
  const env = { ...process.env, PI_CODING_AGENT_DIR: scratchFolder() };
  return spawnSync(process.execPath, [join(import.meta.dirname, "../bin.ts"), "inspect", ...args], {
    env,
    encoding: "utf8",
  });
}

const branched = (lastInput = 1030) =>
  sessionFile([
    user("Fix the \u001b[2Jcart"),
    reply("Done.", { usage: usage(1000) }),
    user("Now the tax"),
    reply("", { usage: usage(0, 0), stopReason: "error" }),
    { ...user("No, the shipping"), parentId: "e2" },
    reply("Done.", { usage: usage(lastInput) }),
  ]);

it("lists the calls of every branch in file order", () => {
  expect(JSON.parse(inspect(branched(), "--json").stdout)).toMatchObject({
    id: "session-1",
    entries: 6,
    problems: [],
    calls: [
      { entryId: "e2", reportedTokens: 1000 },
      { entryId: "e4", reportedTokens: 0, basis: "estimated", estimatedTokens: expect.closeTo(1020, -2) },
      { entryId: "e6", reportedTokens: 1030 },
    ],
  });
});

it("predicts a call without its own usage", () => {
  const predictions = (path) => JSON.parse(inspect(path, "--json").stdout).calls.map((call) => call.estimatedTokens);
  expect(predictions(branched(5000))).toEqual(predictions(branched()));
});

it("lists one call's items, which add up to its reported size", () => {
  const { items } = JSON.parse(inspect(branched(), "--call", "3", "--json").stdout);
  expect(items.map(({ entryId }) => entryId)).toEqual([null, "e1", "e2", "e5"]);
  expect(items.reduce((total, { tokens }) => total + tokens, 0)).toBe(1030);
});

it("prints for people, with no control character from the session", () => {
  const printed = inspect(branched()).stdout + inspect(branched(), "--call", "1").stdout;
  expect(printed).toContain("6 entries and 3 calls on 2 branches, $0.02.");
  expect(printed).toContain("Call 1, to mock/large. Context held 1,000 tokens.");
  expect(printed).not.toContain("\u001b");
});

it("names the cause for a call out of range, and for a file that is no session", () => {
  expect(inspect(branched(), "--call", "4")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: "plimsoll: There is no call 4: this session has calls 1 to 3.\n",
  });
  expect(inspect(fileWith("notes\n"))).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("not a Pi session"),
  });
});
