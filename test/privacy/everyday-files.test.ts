import { generateKeyPairSync } from "node:crypto";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { callTool, startWithPlimsoll } from "../support/plimsoll-pi.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";
import { startPlanted } from "./planted.ts";

test("no line of a key arrives, whichever part of it is shown first", async () => {
  const { privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const pem = privateKey.export({ type: "pkcs8", format: "pem" }).toString();
  await using pi = await startPlanted({ files: { "certs/server/key.pem": pem, "empty.pem": "" } });
  const path = "certs/server/key.pem";
  await callTool(pi, "read", { path, offset: 4, limit: 3 });
  await callTool(pi, "bash", { command: `sed -n 8,9p ${path}; grep -Hn '' ${path} | sed -n 11,13p` });
  await pi.send({ type: "bash", command: `tail -n 3 ${path}` });
  const diff = await callTool(pi, "bash", { command: `git diff --no-index empty.pem ${path} || true` });
  const body = pem.split("\n").slice(1, -2);
  expect(diff.match(/^\+REDACTED_SECRET_\w{10}$/gm)).toHaveLength(body.length);
  const sent = pi.provider.requests.map(({ raw }) => raw.toString()).join();
  expect(body.filter((line) => sent.includes(line))).toEqual([]);
  await callTool(pi, "write", { path, content: await callTool(pi, "read", { path }) });
  expect(readFileSync(join(pi.cwd, path), "utf8")).toBe(pem);
});

test("a compose file is written back whole after a restart with no cache, and its secrets never arrive", async () => {
  const secrets = ["correct-horse-battery", "hun#ter22", "supersecretvalue"];
  const compose = `services:
  app:
    image: node:24
    environment:
      DATABASE_URL: postgres://app:${secrets[1]}@db:5432/shop
      JWT_SECRET: ${secrets[2]}
    mail:
      password: ${secrets[0]} # rotated in May
`;
  await using pi = await startPlanted({ files: { "compose.yml": compose } });
  const seen = await callTool(pi, "read", { path: "compose.yml" });
  rmSync(join(pi.agentDir, "plimsoll", "cache"), { recursive: true, force: true });
  await pi.restart();
  await callTool(pi, "write", { path: "compose.yml", content: seen.replace("node:24", "node:26") });
  expect(readFileSync(join(pi.cwd, "compose.yml"), "utf8")).toBe(compose.replace("node:24", "node:26"));
  const sent = pi.provider.requests.map(({ raw }) => raw.toString()).join();
  expect(secrets.filter((secret) => sent.includes(secret))).toEqual([]);
  expect(pi.dialogs).toEqual([]);
});

test("a coloured search shows no secret, no echo and no line of a restricted file", async () => {
  const secrets = ["correct horse battery", "Zq8vK2mX9wLp", "Ada owes 41 pounds"];
  const files = {
    "app.yml": `db:\n  password: ${secrets[0]}\n`,
    ".env": `SMTP_PASSWORD=${secrets[1]}\n`,
    "log.txt": `signed in with ${secrets[1]}\n`,
    "deal/a.txt": `${secrets[2]}\n`,
  };
  await using pi = await startPlanted({ files });
  const seen = await callTool(pi, "bash", { command: "grep -rniE --color=always 'password|K2m|owes' ." });
  expect(seen).toContain("\x1b[");
  const sent = pi.provider.requests.map(({ raw }) => raw.toString()).join();
  expect(["horse battery", "X9wLp", "41 pounds"].filter((part) => sent.includes(part))).toEqual([]);
});

test("a value that only its field's name gives away does not arrive, from a call's arguments or a later extension", async () => {
  const late = `export default (pi) => pi.on("context_with_system", ({ messages }) =>
    ({ messages: [...messages, { role: "user", content: '{"password":"moonlight44"}', timestamp: 1 }] }));`;
  const extensions = ["dist/extension.js", fileWith(late, join(scratchFolder(), "late.js"))];
  await using pi = await startWithPlimsoll({ model: "ollama/200k" });
  await callTool(pi, "sign_in", { account: { user: "ada", password: "sunshine33" } });
  await pi.restart({ extensions, model: "chat/128k" });
  await pi.prompt("Go on.");
  const sent = pi.provider.lastRequest().raw.toString();
  expect(sent.match(/password\\":\\"(?:REDACTED|sun|moon)/g)).toEqual(Array(2).fill('password\\":\\"REDACTED'));
});
