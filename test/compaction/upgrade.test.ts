// Each test installs a copy of dist/, starts Pi on it, and then upgrades the copy under it.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buildIn } from "@plimsoll/pi/extension/version/build";
import { expect, it, onTestFinished } from "vitest";
import { writeFiles } from "../support/pi-home.ts";
import { compactions, DIST, resume, runOf, summaryCalls, turns } from "./sessions.ts";

const RELOAD = join(import.meta.dirname, "../support/pi-reload-extension.ts");
const NEW = "9.9.9+0badcafe";

/** Node keeps an entry that it can load by itself. One that imports Pi goes through Pi's loader on each /reload. */
const IMPORTS_PI = 'import "@earendil-works/pi-coding-agent";\n';

const bundle = (name: string) => readFileSync(join(DIST, name), "utf8");
const OLD = buildIn(bundle("engine.js")) ?? "";

function install(entryPrefix = "", engine = bundle("engine.js")) {
  const folder = mkdtempSync(join(tmpdir(), "plimsoll-upgrade-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const write = (build: string) =>
    writeFiles(folder, {
      "package.json": { type: "module" },
      "dist/extension.js": entryPrefix + bundle("extension.js").replaceAll(OLD, build),
      "dist/privacy.js": bundle("privacy.js"),
      "dist/engine.js": engine.replaceAll(OLD, build),
    });
  write(OLD);
  return { extensions: [join(folder, "dist/extension.js"), RELOAD], upgrade: () => write(NEW) };
}

it("says once that the files on disk are newer, and carries on", async () => {
  const { extensions, upgrade } = install();
  await using pi = await resume({ messages: turns(20), extensions });
  await pi.prompt("Go on.");
  expect(pi.notices).toEqual([]);
  upgrade();
  await pi.prompt("/test-reload");
  const result = await pi.compact();

  const message = `Plimsoll: Version ${NEW} is installed, but this Pi goes on with ${OLD}. Restart Pi to use the new one.`;
  expect(pi.notices).toEqual([{ message, level: "info" }]);
  expect(runOf(result).method).toBe("model");
  expect(pi.errors).toEqual([]);
});

it("leaves compaction to Pi when /reload brings a new entry to the old engine, until a restart", async () => {
  const { extensions, upgrade } = install(IMPORTS_PI);
  const messages = turns(20, () => "Mind [ds4:local-only]the Orchid merger[/ds4:local-only].");
  await using pi = await resume({ messages, extensions });
  upgrade();
  await pi.prompt("/test-reload");
  await pi.prompt("Go on.");
  await pi.compact();

  const [notice, ...others] = pi.notices
    .map(({ message }) => message.replace("Plimsoll: ", ""))
    .filter((message) => !message.includes("/context privacy"));
  expect(others).toEqual([]);
  for (const part of [NEW, OLD, "Rebuild the checkout", "update the package", "restart Pi"])
    expect(notice).toContain(part);
  expect(notice).not.toContain("\n");
  expect(await pi.command("/context compaction")).toContain(`enabled: false\nreason: ${notice}`);
  expect(await pi.command("/context")).toContain(notice);
  const log = readFileSync(join(pi.agentDir, "plimsoll/events.log"), "utf8");
  expect(JSON.parse(log)).toMatchObject({ event: "runtime.core_incompatible", entryBuild: NEW, engineBuild: OLD });
  expect(await compactions(pi)).toMatchObject([{ fromHook: false }]);
  expect(summaryCalls(pi)).toEqual([]);
  expect(pi.provider.requests.filter(({ text }) => text.includes("Orchid"))).toEqual([]);
  expect(pi.errors).toEqual([]);

  await pi.restart();
  expect(await pi.command("/context compaction")).toContain("enabled: true");
});

it("starts, and names what is missing in one notice, with an engine that lacks an entry point", async () => {
  const { extensions } = install("", `export const BUILD = "0.0.1+00000000";`);
  await using pi = await resume({ messages: turns(1), extensions });

  expect(pi.notices.map(({ message }) => message)).toEqual([expect.stringMatching(/0\.0\.1\S+ and lacks activate/)]);
  expect(pi.errors).toEqual([]);
});
