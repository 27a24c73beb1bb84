import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ShopSession } from "../browser/shop-session.ts";
import { cleanEnvironment } from "../support/pi-home.ts";
import { chain, fileWith, header, jsonLines, reply, scratchFolder, user } from "../support/session-files.ts";

const CLI = join(import.meta.dirname, "../../dist/cli.js");
const LONG = new ShopSession().ask("Fix the cart").read(150).text;

function replay(text: string, ...args: string[]) {
  const home = scratchFolder();
  const file = fileWith(text, join(home, "shop.jsonl"));
  const env = cleanEnvironment(home, join(home, "agent"));
  return spawnSync(process.execPath, [CLI, "replay", file, ...args], { env, encoding: "utf8" });
}

it("simulates Pi alone close to the recording, and prints the same answer for people", () => {
  const { recorded, stock, planned, calls, headline } = JSON.parse(replay(LONG, "--json").stdout);
  expect(stock.cost / recorded.cost).toBeCloseTo(1, 1);
  expect(calls.reduce((sum, { tokens }) => sum + tokens, 0)).toBe(planned.promptTokens);
  expect(replay(LONG).stdout.trimEnd().split("\n").at(-1)).toBe(headline);
});

it("applies each --set", () => {
  const sets = ["--set", "modelAwareness.overrides.*.contextWindow=40000", "--set", "context.softLimitRatio=0.5"];
  const { budget, planned } = JSON.parse(replay(LONG, ...sets, "--json").stdout);
  expect([budget.soft, planned.peakTokens <= budget.hard]).toEqual([20_000, true]);
});

it("says so when the file lacks the text that was billed", () => {
  const redacted = new ShopSession().ask("Fix the cart").read(60, "src/cart.ts", "x").text;
  expect(replay(redacted).stdout).toMatch(/Unreliable: the file lacks \d+% of what was sent/);
});

it("shows no price as not priced, and a call that was never billed as no size", () => {
  const failed = reply([], { stopReason: "error", usage: undefined });
  const { stdout } = replay(jsonLines([header(), ...chain([user("Hi"), reply("Yes"), user("And?"), failed])]));
  expect(stdout).toMatch(/^With Plimsoll \(simulated\) +not priced/m);
  expect(stdout).toMatch(/^ +2( +-){4}\s*$/m);
});

it.each([
  [["--model", "nobody/nothing"], "There is no model nobody/nothing"],
  [["--set", "context.softLimitRatio=2"], "context.softLimitRatio must be"],
])("refuses %j, naming the cause", (args, cause) => {
  expect(replay(LONG, ...args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
});

it("refuses a branch that the heap has no room for, and says how to give it more", () => {
  const home = scratchFolder();
  const turns = Array.from({ length: 10_000 }, () => [user("Hi"), reply("Yes")]);
  const file = fileWith(jsonLines([header(), ...chain(turns.flat())]), join(home, "long.jsonl"));
  const env = cleanEnvironment(home, join(home, "agent"));
  const args = ["--max-old-space-size=160", CLI, "replay", file];
  const { status, stderr } = spawnSync(process.execPath, args, { env, encoding: "utf8" });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/has 20,000 entries.*--max-old-space-size=458/)]);
});

it("withholds marked text from a replay, but not the work after it, which would never have seen it", () => {
  const planned = (request: string) =>
    JSON.parse(replay(new ShopSession().ask(request).read(10).text, "--json").stdout).planned.promptTokens;
  expect(planned("Fix the cart of [ds4:local-only]Aardvark[/ds4:local-only]") / planned("Fix the cart")).toBeCloseTo(
    1,
    1,
  );
});
