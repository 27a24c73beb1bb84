import { execFile, execFileSync } from "node:child_process";
import { chmodSync, existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import type { Pi, PiOptions } from "../support/pi.ts";
import { cleanEnvironment, writeFiles } from "../support/pi-home.ts";
import { PI_CLI } from "../support/pi-rpc.ts";
import { ask, DIST, startWithPlimsoll, storedFiles } from "../support/plimsoll-pi.ts";

const CART =
  "import { rate } from './tax';\n\n/** Adds up. */\nexport function cartTotal(lines) {\n  return lines.length * rate + 4711;\n}\n";
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const PATIENCE = { timeout: 60_000, interval: 200 };

function start(options: PiOptions = {}, settings?: object) {
  const home = options.home ?? newHome();
  return startWithPlimsoll({ ...options, home, files: { "src/cart.js": CART, ...options.files } }, settings);
}

function newHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "plimsoll-project-")));
  onTestFinished(() => rmSync(home, { recursive: true, force: true, maxRetries: 5 }));
  execFileSync("git", ["init", "project"], { cwd: home, stdio: "ignore" });
  return home;
}

const indexed = (pi: Pi, state = /is ready/) =>
  expect.poll(() => pi.command("/context project"), PATIENCE).toMatch(state);

const journals = (pi: Pi) =>
  storedFiles(pi, "data")
    .map((file) => readFileSync(file, "utf8"))
    .join();

test("a named symbol is added once, and stays byte for byte through an edit and a restart", async () => {
  await using pi = await start();
  await indexed(pi);
  expect(await ask(pi, "Is the cart total right?")).not.toContain("4711");
  const first = await ask(pi, "Why is cartTotal so high?");
  expect(first).toContain(`src/cart.js, lines 3-6 of 6:\n\`\`\`\n${CART.slice(CART.indexOf("/**"))}\`\`\``);
  expect(await pi.command("/context included")).toContain("your request names cartTotal");
  expect((await ask(pi, "And does cartTotal round?")).match(/4711/g)).toHaveLength(1);
  expect(await pi.command("/context project")).toContain("cartTotal: already in the context");

  writeFiles(pi.cwd, { "src/cart.js": "" });
  rmSync(join(pi.agentDir, "plimsoll/cache"), { recursive: true, maxRetries: 5 });
  await pi.restart();
  expect((await ask(pi, "Go on.")).slice(0, first.length)).toBe(first);

  const inspected = execFileSync(
    process.execPath,
    [join(DIST, "cli.js"), "inspect", await pi.sessionFile(), "--call", "2", "--json"],
    {
      env: cleanEnvironment(pi.home, pi.agentDir),
      encoding: "utf8",
    },
  );
  expect(inspected).toContain("From the project, as your request names cartTotal");
});

test("a short session that holds a snippet is not folded by turning the planner off and on", async () => {
  await using pi = await start();
  await indexed(pi);
  expect(await ask(pi, "Why is cartTotal so high?")).toContain("4711");
  await pi.command("/context off");
  let previous = await ask(pi, "Go on.");
  await pi.command("/context on");
  for (const restarts of [false, true]) {
    if (restarts) await pi.restart();
    const next = await ask(pi, "Go on.");
    expect(next.slice(0, previous.length)).toBe(previous);
    previous = next;
  }
  expect(journals(pi)).not.toContain('"type":"fold"');
});

test("a snippet has the file's live text, and what a tool wrote is indexed", async () => {
  await using pi = await start();
  await indexed(pi);
  writeFiles(pi.cwd, { "src/cart.js": `// New.\n\n${CART.replace("4711", "815")}` });
  const command = "echo 'def tax_'rate'(): return 0.'19 > tax.py";
  pi.provider.script({ calls: [{ name: "bash", arguments: { command } }] });
  expect(await ask(pi, "Check cartTotal.")).toMatch(/lines 5-8 of 8:[^<]*rate \+ 815/);
  await indexed(pi, /2 files.*is ready/);
  expect(await ask(pi, "What is tax_rate?")).toContain("def tax_rate(): return 0.19");
});

test("two Pis index one project together", async () => {
  const home = newHome();
  const files = Object.fromEntries(Array.from({ length: 1500 }, (_, n) => [`lib/${n}.py`, `def step_${n}(): pass`]));
  await using one = await start({ home, files });
  await using two = await start({ home });
  for (const pi of [one, two]) {
    await indexed(pi, /1,501 files and 1,501 declarations, and is ready/);
    expect(await ask(pi, "Explain src/cart.js")).toContain("the whole file, lines 1-6");
  }
});

test("pi -p uses the index of an earlier run, and exits while a pass is stuck", async () => {
  await using pi = await start();
  await indexed(pi);
  await pi.stop();
  writeFiles(pi.home, { "bin/git": '#!/bin/sh\ntouch "$HOME/listing"\nwhile kill -0 $PPID; do sleep 0.1; done\n' });
  chmodSync(join(pi.home, "bin/git"), 0o755);
  const command = "until [ -e ~/listing ]; do sleep 0.1; done";
  pi.provider.script({ calls: [{ name: "bash", arguments: { command } }] }, "Done.");
  const flags = ["--offline", "--no-mcp", "--model", "messages/200k", "-e", join(DIST, "extension.js")];
  const run = promisify(execFile)(process.execPath, [PI_CLI, ...flags, "-p", "Explain cartTotal."], {
    cwd: pi.cwd,
    env: { ...cleanEnvironment(pi.home, pi.agentDir), PATH: join(pi.home, "bin") + delimiter + process.env.PATH },
  });
  run.child.stdin?.end();
  expect(await run).toEqual({ stdout: "Done.\n", stderr: "" });
  expect(existsSync(join(pi.home, "listing"))).toBe(true);
  expect(pi.provider.lastRequest().text).toContain("rate + 4711");
});

test("a damaged index is named, and made again", async () => {
  await using pi = await start();
  await indexed(pi);
  await pi.stop();
  for (const file of storedFiles(pi, "cache/projects")) writeFileSync(file, "damaged ".repeat(1000));
  await using next = await start({ home: pi.home });
  await indexed(next);
  expect(await ask(next, "Why is cartTotal so high?")).toContain("rate + 4711");
  expect(next.notices.filter(({ message }) => /projects.*was damaged/.test(message))).toHaveLength(1);
});

test.each([
  ["off", {}, { project: { enabled: false } }, /project.enabled is false/],
  ["untrusted", { files: { ".pi/settings.json": {} }, args: ["--no-approve"] }, {}, /not trusted/],
  ["trusted only for want of a question", { settings: { defaultProjectTrust: "never" } }, {}, /not trusted/],
])("nothing is indexed when the project is %s", async (_name, options, settings, why) => {
  await using pi = await start(options, settings);
  expect(await ask(pi, "Why is cartTotal so high?")).not.toContain("4711");
  expect(await pi.command("/context project")).toMatch(why);
  expect(storedFiles(pi, "cache/projects")).toEqual([]);
});

test("nothing is added or journalled from a private file, even for a local model", async () => {
  const padding = "\n".repeat(100);
  const files = {
    "plans/merger.js": "function mergerPlan() { return 'hidden by its path'; }",
    "src/marked.js": `// [ds4:local-only]${padding}function markedPlan() { return 'hidden by a marker'; }`,
    "src/client.js": `function makeClient() { return ['hidden for its key', '${TOKEN}']; }`,
    "src/echo.js": "function codeName() { return 'hidden as Operation Kestrel'; }",
  };
  await using pi = await start({ files, model: "ollama/200k" }, { privacy: { paths: { "plans/**": "internal" } } });
  await indexed(pi);
  await ask(pi, "We call it [ds4:local-only]Operation Kestrel[/ds4:local-only].");
  const sent = await ask(pi, "Compare mergerPlan, markedPlan, makeClient, codeName and cartTotal.");
  expect(sent).toContain("4711");
  expect(sent + journals(pi)).not.toMatch(/hidden (?:by|for|as)|ghp_/);
  expect((await pi.command("/context project")).match(/restricted or holds a secret/g)).toHaveLength(4);
});

test.each([false, true])("a new rule revokes a snippet and the reply that saw it (restart: %s)", async (restart) => {
  await using pi = await start({ model: "ollama/200k" });
  await indexed(pi);
  expect(await ask(pi, "Why is cartTotal so high?", "It adds 4711 to everything.")).toContain("rate + 4711");
  writeFiles(pi.agentDir, { "plimsoll.json": { privacy: { paths: { "src/cart.js": "local-only" } } } });
  if (restart) await pi.restart();
  else expect(await ask(pi, "Go on.", "As I said, 4711.")).not.toContain("rate + 4711");
  await pi.setModel("messages/200k");
  const sent = await ask(pi, "Look at cartTotal again.");
  expect(sent).toContain("Why is cartTotal so high?");
  expect(sent).not.toContain("4711");
});

test("marking text revokes a snippet that holds it", async () => {
  await using pi = await start({ model: "ollama/200k" });
  await indexed(pi);
  await ask(pi, "Why is cartTotal so high?");
  await ask(pi, "Keep [ds4:local-only]rate + 4711[/ds4:local-only] to yourself.");
  await pi.setModel("messages/200k");
  expect(await ask(pi, "Go on.")).not.toContain("4711");
});

test("snippets keep to their share, and one that a fold dropped can be asked for again", async () => {
  const files = {
    "src/rates.js": `function rateTable() {\n${"  add('one more row of the table', 12345);\n".repeat(70)}}`,
  };
  await using pi = await start({ files }, { context: { maxProjectTokens: 400 } });
  await indexed(pi);
  expect(await ask(pi, "Compare rateTable and cartTotal.")).not.toContain("one more row");
  expect(await pi.command("/context project")).toMatch(/rateTable: not added: past.*\n.*cartTotal: added/);
  await pi.command("/context fold");
  expect(await ask(pi, "Go on.")).not.toContain("4711");
  await pi.command("/context fold");
  expect((await ask(pi, "Back to cartTotal.")).match(/4711/g)).toHaveLength(1);
});
