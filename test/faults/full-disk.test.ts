import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { scratchAgentDir } from "../support/library.ts";
import { DIST, startWithPlimsoll } from "../support/plimsoll-pi.ts";
import { fileWith, reply, sessionFile, user } from "../support/session-files.ts";
import { answer, databaseIn, hasNoFileLimit, run } from "./command.ts";

describe.skipIf(hasNoFileLimit)("on a full disk", () => {
  const long = JSON.stringify({ $schema: "x".repeat(3000) });

  it.each([
    ["plimsoll.json", ["config", "set", "enabled", "false"]],
    ["settings.json", ["install"]],
  ])("%s stays as it was, and the command fails", async (name, args) => {
    const { agentDir } = scratchAgentDir();
    const path = fileWith(long, join(agentDir, name));
    const { status, stderr } = await run(agentDir, args, 1);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/file too large/)]);
    expect(readFileSync(path, "utf8")).toBe(long);
    expect(readdirSync(agentDir).filter((each) => each.startsWith(name))).toEqual([name]);
  });

  it("memory keeps what it had, and takes more once there is room", async () => {
    const { agentDir } = scratchAgentDir();
    const add = (text: string, maxFileKb?: number) => run(agentDir, ["memory", "add", text], maxFileKb);
    await add("The staging port is 4711");
    const { status, stderr } = await add("The heron stands still. ".repeat(40), 1);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/too large|full/)]);
    await add("Releases are on Fridays");
    const listed = JSON.stringify(await answer(agentDir, "memory", "list"));
    expect(["4711", "Fridays", "heron"].map((word) => listed.includes(word))).toEqual([true, true, false]);
  });

  it("a search names the cause, and works once there is room", async () => {
    const { agentDir, pathOf } = scratchAgentDir();
    sessionFile([user("Where is the heron?"), reply("Gone.")], pathOf("birds"));
    const { status, stderr } = await run(agentDir, ["search", "heron"], 40);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`(${databaseIn(agentDir)}). The disk may be full`)]);
    expect(await answer(agentDir, "search", "heron")).toMatchObject([{ entryId: "e1" }]);
  });

  it("Pi goes on, planned and filtered, and names the cause", async () => {
    const extensions = [
      join(DIST, "extension.js"),
      join(import.meta.dirname, "../support/pi-size-signal-extension.ts"),
    ];
    await using pi = await startWithPlimsoll({ extensions, maxFileKb: 40 });
    await pi.prompt("One [ds4:local-only]heron[/ds4:local-only].");
    const faults = () => pi.notices.filter(({ message }) => message.includes("disk may be full"));
    await vi.waitFor(() => expect(faults()).toHaveLength(1), 30_000);
    await pi.prompt("Two.");
    expect(pi.provider.lastRequest().text).toMatch(/One(?![\s\S]*heron)[\s\S]*Two/);
    expect(await pi.command("/context health")).toMatch(/0 calls fell back/);
    expect(pi.errors).toEqual([]);
  });
});
