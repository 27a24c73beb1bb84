import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import type { Pi } from "../support/pi.ts";
import { cleanEnvironment } from "../support/pi-home.ts";
import { PI_CLI } from "../support/pi-rpc.ts";
import { callTool, DIST } from "../support/plimsoll-pi.ts";
import { APIS, call, ENV, expectNoLeak, KEY, placeholdersIn, startPlanted } from "./planted.ts";

const fileIn = (pi: Pi, path: string) => readFileSync(join(pi.cwd, path), "utf8");

test.each(APIS)("an edit or a write of a secret's own file restores it without asking (%s)", async (api) => {
  await using pi = await startPlanted({ model: `${api}/200k` });
  const seen = await callTool(pi, "read", { path: ".env" });
  const [key] = placeholdersIn(seen);
  await callTool(pi, "edit", { path: ".env", edits: [{ oldText: `TOKEN=${key}\n`, newText: `TOKEN=${key}\nA=1\n` }] });
  expect(fileIn(pi, ".env")).toBe(ENV.replace("DB_", "A=1\nDB_"));
  await pi.restart();
  await callTool(pi, "write", { path: ".env", content: `# Settings\n${seen}` });
  expect(fileIn(pi, ".env")).toBe(`# Settings\n${ENV}`);
  expect(pi.dialogs).toEqual([]);
  const replies = (await pi.entries()).filter(
    (entry) => entry.type === "message" && entry.message.role === "assistant",
  );
  expect(JSON.stringify(replies)).not.toContain(KEY);
  expectNoLeak(pi);
});

test("any other use is asked about once for its secret and destination", async () => {
  await using pi = await startPlanted();
  await pi.prompt(`Put ${KEY} in a file.`);
  const [key] = placeholdersIn(pi.provider.lastRequest().text);
  pi.answer(true, false, true);
  await callTool(pi, "write", { path: "one.txt", content: `${key}` });
  expect(fileIn(pi, "one.txt")).toBe(KEY);
  for (const _attempt of [1, 2]) {
    expect(await callTool(pi, "write", { path: "two.txt", content: `${key}` })).toContain("The user did not allow");
    expect(await callTool(pi, "bash", { command: `echo is ${key}` })).toContain(`is ${key}`);
  }
  expect(existsSync(join(pi.cwd, "two.txt"))).toBe(false);
  expect(pi.dialogs).toHaveLength(3);
  expect(JSON.stringify(pi.dialogs)).not.toContain(KEY);
  expectNoLeak(pi);
});

test("what cannot be restored is blocked with a reason, and no file is touched", async () => {
  const original = "a [ds4:local-only]b[/ds4:local-only] c\nDB_PASSWORD=it's$4me\n";
  await using pi = await startPlanted({ files: { "mixed.txt": original } });
  const seen = await callTool(pi, "read", { path: "mixed.txt" });
  expect(await callTool(pi, "write", { path: "mixed.txt", content: seen })).toContain("cannot be restored");
  const madeUp = { path: "mixed.txt", content: "REDACTED_SECRET_0123456789" };
  expect(await callTool(pi, "write", madeUp)).toContain("is not a placeholder from this session");
  const command = `echo ${placeholdersIn(seen)[0]} > mixed.txt`;
  expect(await callTool(pi, "bash", { command })).toContain("a shell would change");
  expect(fileIn(pi, "mixed.txt")).toBe(original);
});

test("with nobody to ask, the call is blocked", async () => {
  await using pi = await startPlanted();
  pi.provider.script(({ text }) => call("write", { path: "one.txt", content: `${placeholdersIn(text)[0]}` }));
  const flags = ["--offline", "--no-mcp", "--model", "chat/200k", "-e", join(DIST, "extension.js"), "-p", KEY];
  const run = promisify(execFile)(process.execPath, [PI_CLI, ...flags], {
    cwd: pi.cwd,
    env: cleanEnvironment(pi.home, pi.agentDir),
  });
  run.child.stdin?.end();
  await run;
  expect(pi.provider.lastRequest().text).toContain("nobody can be asked");
  expect(existsSync(join(pi.cwd, "one.txt"))).toBe(false);
});

test("a secret goes back into the file that it came from, even once that has lost it", async () => {
  await using pi = await startPlanted();
  const seen = await callTool(pi, "read", { path: ".env" });
  await callTool(pi, "write", { path: ".env", content: "PORT=1\n" });
  await pi.restart();
  await callTool(pi, "write", { path: "./.env", content: seen });
  expect(fileIn(pi, ".env")).toBe(ENV);
  expect(pi.dialogs).toEqual([]);
});

test("a line can be moved in two edits of a file with quotes and CRLF", async () => {
  const [line, rest] = [`export DB_PASSWORD="a $& b\\"c" # live\r\n`, "PORT=1\r\n"];
  await using pi = await startPlanted({ files: { ".env": line + rest } });
  const [seen = ""] = (await callTool(pi, "bash", { command: "cat .env" })).split(/\r?\n/);
  expect(seen).toMatch(/^export DB_PASSWORD="REDACTED_SECRET_\w{10}" # live$/);
  await callTool(pi, "edit", { path: ".env", edits: [{ oldText: `${seen}\n`, newText: "" }] });
  await callTool(pi, "edit", { path: ".env", edits: [{ oldText: "PORT=1", newText: `PORT=1\n${seen}` }] });
  expect(fileIn(pi, ".env")).toBe(rest + line);
  expect(pi.dialogs).toEqual([]);
});

test("a placeholder that was cut or miscopied never takes a secret's place", async () => {
  await using pi = await startPlanted();
  const seen = await callTool(pi, "read", { path: ".env" });
  const [key = ""] = placeholdersIn(seen);
  for (const damaged of [key.slice(0, -3), "REDACTED_SECRET_...", "REDACTED_SECRET", key.toLowerCase()]) {
    const answer = await callTool(pi, "write", { path: ".env", content: seen.replace(key, damaged) });
    expect(answer).toContain("is not a placeholder from this session");
    expect(fileIn(pi, ".env")).toBe(ENV);
  }
  const prose = "Values are shown as REDACTED_SECRET_ and ten digits.";
  await callTool(pi, "write", { path: "notes.md", content: prose });
  expect(fileIn(pi, "notes.md")).toBe(prose);
});

test("a model needs no consent to use a password that it made up", async () => {
  await using pi = await startPlanted();
  await callTool(pi, "write", { path: "a.test.ts", content: 'login({ password: "Gu3ss-w0rk!" });' });
  const [made] = placeholdersIn(pi.provider.lastRequest().raw.toString());
  await callTool(pi, "bash", { command: `echo "${made}" > b.txt` });
  expect(fileIn(pi, "b.txt")).toBe("Gu3ss-w0rk!\n");
  expect(pi.dialogs).toEqual([]);
});
