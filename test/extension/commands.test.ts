import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, vi } from "vitest";
import { cleanEnvironment } from "../support/pi-home.ts";
import { PI_CLI } from "../support/pi-rpc.ts";
import { callTool, DIST, startWithPlimsoll, toolNames } from "../support/plimsoll-pi.ts";

const REPORTS = ["status", "tokens", "manifest", "explain", "included", "included all", "excluded", "artifacts"];
const numberIn = (text, pattern) => Number(pattern.exec(text)?.[1].replaceAll(",", ""));

it("reports on a folded call without a model call or an entry, and again after a resume", async () => {
  await using pi = await startWithPlimsoll();
  expect(await pi.command("/context tokens")).toBe("No call has been planned on this branch yet.");
  expect(await pi.command("/context fold")).toBe("There is nothing to fold yet.");
  expect(await pi.command("/context model")).toMatch(/Calibration +cold/);
  await callTool(pi, "bash", { command: "seq 100000 101900" });
  await callTool(pi, "bash", { command: "echo second" });
  expect(await pi.command("/context explain")).toContain("Nothing is folded");
  expect(toolNames(pi)).not.toContain("context_recall");

  const promised = numberIn(await pi.command("/context fold"), /about ([\d,]+) tokens/);
  await pi.prompt("Next.");
  const { tokens } = pi.provider.lastRequest();
  expect(Math.abs(promised / tokens - 1)).toBeLessThan(0.2);
  await vi.waitFor(async () => expect(await pi.command("/context health")).toContain("current, with"), 10_000);

  const [file, calls] = [readFileSync(await pi.sessionFile(), "utf8"), pi.provider.requests.length];
  const reports = {};
  for (const name of REPORTS) reports[name] = await pi.command(`/context ${name}`);
  expect(await pi.command("/context")).toBe(reports.status);
  expect(numberIn(reports.status, /([\d,]+) tokens \(reported/)).toBe(tokens);
  expect(numberIn(reports.included, /([\d,]+) tokens/)).toBe(tokens);
  expect(reports.explain).toContain("because a fold was asked for");
  expect(reports.excluded).toMatch(/#2 .* bash seq 100000 101900/);
  expect(reports.artifacts).toMatch(/13,307 +stored +#3 bash seq/);
  expect(await pi.command("/context health")).toContain("All is well.");
  expect([readFileSync(await pi.sessionFile(), "utf8"), pi.provider.requests.length]).toEqual([file, calls]);

  await pi.restart();
  expect(await pi.command("/context status")).toBe(reports.status);
  // How the total is split moves a little with the calibration.
  const wording = (text) =>
    text
      .replace(/[\d,█ ]+/g, "")
      .split("\n")
      .sort();
  for (const name of REPORTS) expect(wording(await pi.command(`/context ${name}`))).toEqual(wording(reports[name]));
  expect(await pi.command("/context model")).toMatch(/Calibration +reused/);
  expect(pi.errors).toEqual([]);
});

it("turns planning off and on for the session", async () => {
  await using pi = await startWithPlimsoll();
  await callTool(pi, "bash", { command: "seq 100000 101900" });
  await pi.command("/context fold");
  await pi.prompt("Folded.");
  expect(pi.provider.lastRequest().text).not.toContain("101000");
  await pi.command("/context off");
  expect(await pi.command("/context fold")).toContain("Planning is off");
  await pi.prompt("Whole.");
  expect(pi.provider.lastRequest().text).toContain("101000");
  expect(await pi.command("/context on")).toBe("Plimsoll plans each call.");
  expect(await pi.command("/context")).toContain("Plimsoll plans each call.");
});

it("changes settings, taking a value exactly as typed, and names the overrides that apply", async () => {
  await using pi = await startWithPlimsoll();
  const overrides =
    '{"*": {"ledgerTokens": 900},  "messages/*": {"contextWindow": 64000}, "messages/a  b": {"ledgerTokens": 1}}';
  expect(await pi.command(`/context config set modelAwareness.overrides ${overrides}`)).toContain("Saved");
  expect(readFileSync(join(pi.agentDir, "plimsoll.json"), "utf8")).toContain("messages/a  b");
  const model = await pi.command("/context model");
  expect(model).toContain("takes 64,000 tokens");
  expect(model).toContain("* sets ledgerTokens 900; then messages/* sets contextWindow 64000");
  expect(await pi.command("/context config set context.maxImages 7 --project")).toContain("is 7 (project)");
  expect(await pi.command("/context config unset --project context.maxImages")).toContain("is 40 (default)");
});

it("says what is wrong with a command", async () => {
  await using pi = await startWithPlimsoll();
  for (const name of ["stats", "constructor"]) {
    expect(await pi.command(`/context ${name}`)).toContain(`There is no /context ${name}. To list the commands`);
  }
  expect(await pi.command("/context off now")).toBe("/context off takes no arguments.");
  expect(await pi.command("/context config set enabled")).toContain("Usage:");
  expect(await pi.command("/context config set context.maxImages many")).toContain("context.maxImages");
  expect(pi.notices.every(({ level }) => level === "error")).toBe(true);
  expect(await pi.command("/context help")).toContain("/context rebuild-index");
  expect(await pi.command("/context help unpin")).toContain("Usage: /context unpin ID [REASON]");
  expect(pi.provider.requests).toEqual([]);
});

it("prints without a UI", async () => {
  await using pi = await startWithPlimsoll();
  const args = [PI_CLI, "--offline", "--model", "chat/32k", "-e", join(DIST, "extension.js"), "-p", "/context model"];
  const env = cleanEnvironment(pi.home, pi.agentDir);
  expect(spawnSync(process.execPath, args, { cwd: pi.cwd, env, encoding: "utf8" }).stderr).toContain(
    "chat/32k takes 32,000",
  );
});

it("serves the inspector at this session until told to stop, or until Pi dies", async () => {
  await using pi = await startWithPlimsoll({ env: { SSH_CONNECTION: "no display" } });
  await pi.prompt("Hello.");
  const open = async () => /http:\S+/.exec(await pi.command("/context open"))?.[0];
  const isGone = (url) => vi.waitFor(() => expect(fetch(url)).rejects.toThrow(), 10_000);

  const first = await open();
  expect(first).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=\w+#\/\S+/);
  expect((await fetch(new URL("/", first))).status).toBe(401);
  expect(await open()).toBe(first);
  expect(await pi.command("/context open stop")).toBe("Stopped the inspector.");
  await isGone(first);

  const second = await open();
  await pi.restart({ crash: true });
  await isGone(second);
});
