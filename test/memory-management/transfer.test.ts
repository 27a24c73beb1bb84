import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { writeExport } from "@plimsoll/engine/transfer/export-file";
import { readV1Root } from "@plimsoll/engine/whale-soul/v1-root";
import { expect, test } from "vitest";
import { commandHome } from "../support/command.ts";
import { writeFiles } from "../support/pi-home.ts";
import { bytesBelow, INDIVIDUAL, SHOP, v1Meta, v1Root } from "../support/remembered.ts";
import { fileWith, scratchFolder } from "../support/session-files.ts";

const SLOW = { timeout: 120_000 };

function peopledHome() {
  const home = commandHome();
  writeFiles(home.agentDir, INDIVIDUAL);
  fileWith(SHOP, home.pathOf("shop"));
  return { ...home, file: join(home.home, "export.json") };
}

test("export then import into an empty root gives the same individual, which no other key sees", SLOW, async () => {
  const [from, to] = [peopledHome(), commandHome()];
  expect(await from.json("persona", "export", from.file)).toMatchObject({ records: 5, individual: "default" });
  expect((await from.run("persona", "export", from.file)).stderr).toContain("never overwrites");
  expect((await from.run("persona", "export", `${from.file}.d/a.json`)).stderr).toContain("There is no folder");

  expect(await to.json("persona", "import", from.file)).toMatchObject({ applied: false, added: 5 });
  expect(existsSync(join(to.agentDir, "plimsoll/data"))).toBe(false);
  await to.json("persona", "import", from.file, "--apply");

  const [before, after] = [await from.json("persona"), await to.json("persona")];
  expect(after.individuals).toEqual(before.individuals);
  expect(after.individuals[0].maturity).toEqual({ events: 2, sessions: 1, passes: 1 });
  const again = join(to.home, "again.json");
  await to.json("persona", "export", again);
  const individualIn = (path) => JSON.parse(readFileSync(path, "utf8")).contents.individual;
  expect(individualIn(again)).toEqual(individualIn(from.file));
  expect(await to.json("persona", "list", "--individual", "other")).toEqual([]);
  expect(await to.json("persona", "import", from.file, "--apply")).toMatchObject({ events: 0, unchanged: 5 });

  await to.json("persona", "add", "I use tabs.", "--individual", "other");
  const { stderr } = await to.run("persona", "import", from.file, "--individual", "other", "--apply");
  expect(stderr).toContain("belongs to somebody else");
});

test("an export of all memory carries what sessions hold, and keeps each record's reach", SLOW, async () => {
  const [from, to] = [peopledHome(), commandHome()];
  await from.json("memory", "add", "--pin", "Answer briefly.");
  await from.json("memory", "unpin", "p-main");
  await from.json("memory", "export", from.file);
  expect(await from.json("memory", "import", from.file)).toMatchObject({ events: 0 });
  await to.json("memory", "import", from.file, "--apply");
  const rows = await to.json("memory", "list", "--all");
  expect(rows).toEqual(await from.json("memory", "list", "--all"));
  expect(rows.find(({ id }) => id === "p-main")).toMatchObject({ state: "unpinned", where: "In one session" });
});

test("an export that an editor saved again is read, and an altered, cut or later one is refused", SLOW, async () => {
  const { json, run, file } = peopledHome();
  await json("persona", "export", file);
  const text = readFileSync(file, "utf8");
  const importing = (content) => run("persona", "import", fileWith(content));
  const resaved = `\ufeff${JSON.stringify(JSON.parse(text), null, 2).replaceAll("\n", "\r\n")}`;
  expect((await importing(resaved)).stdout).toContain("5 already here");
  expect((await importing(text.replace("pnpm", "yarn"))).stderr).toContain("checksum does not match");
  expect((await importing(text.slice(0, 200))).stderr).toContain("cut short");
  expect((await importing(text.replace("export-v1", "export-v2"))).stderr).toContain("later Plimsoll");
});

test("a V1 root is refused, and migrates into a separate one only as it was previewed", SLOW, async () => {
  const { json, run, agentDir } = commandHome();
  const source = v1Root({ "entries/m-1/meta.json": v1Meta(), "entries/m-1/gist.md": "Uses pnpm." });
  const link = join(scratchFolder(), "link");
  symlinkSync(source, link, "junction");
  const untouched = bytesBelow(source);
  expect((await run("persona", "add", "A fact.", "--root", source)).stderr).toContain("LEGACY_MIGRATION_REQUIRED");
  expect((await run("persona", "migrate", source, "--root", join(link, "new"))).stderr).toContain("overlaps");
  expect((await run("persona", "migrate", source, "--apply")).stderr).toContain("needs the --snapshot");
  const stale = await json("persona", "migrate", source);
  expect(bytesBelow(source)).toEqual(untouched);

  writeFileSync(join(source, "entries/m-1/gist.md"), "Uses yarn.");
  const refused = await run("persona", "migrate", source, "--apply", "--snapshot", stale.snapshot);
  expect(refused).toMatchObject({ status: 1, stderr: expect.stringContaining("SOURCE_CHANGED") });
  expect(existsSync(join(agentDir, "plimsoll/data"))).toBe(false);

  const edited = bytesBelow(source);
  const { snapshot } = await json("persona", "migrate", source);
  const migrate = () => json("persona", "migrate", source, "--apply", "--snapshot", snapshot);
  expect(await migrate()).toMatchObject({ added: 1, individual: { key: "default", isNew: true } });
  expect(await json("persona", "list")).toMatchObject([{ id: "m-1", text: "Uses yarn.", revisions: 1 }]);
  await json("persona", "remove", "m-1", "--apply");
  expect(await migrate()).toMatchObject({ added: 0, blocked: 1 });
  expect(bytesBelow(source)).toEqual(edited);
});

test("neither a migration nor an import stores a record that holds a secret", SLOW, async () => {
  const { json, run, agentDir, home } = commandHome();
  const line = "DB_PASSWORD=Zq8vK2mX9wLp";
  const gists = { "m-1": "Uses pnpm.", "m-2": `Signs in with ${line}`, "m-3": "Has a database." };
  const files = Object.entries(gists).flatMap(([id, gist]) => [
    [`entries/${id}/meta.json`, v1Meta()],
    [`entries/${id}/gist.md`, gist],
  ]);
  const source = v1Root({ ...Object.fromEntries(files), "entries/m-3/raw.jsonl": JSON.stringify({ content: line }) });
  const { snapshot, refused } = await json("persona", "migrate", source);
  expect(refused.map(({ id }) => id)).toEqual(["m-2", "m-3"]);
  await json("persona", "migrate", source, "--apply", "--snapshot", snapshot);

  const file = join(home, "export.json");
  const { events } = readV1Root(source);
  writeExport(file, { exportedAt: 0, shared: events.filter(({ target }) => target !== "m-1") });
  const { stdout } = await run("memory", "import", file, "--apply");
  expect(stdout).toContain("Left out: m-2, which seems to hold a secret");
  expect(await json("memory", "list", "--all")).toMatchObject([{ id: "m-1" }]);
  expect(JSON.stringify(bytesBelow(join(agentDir, "plimsoll")))).not.toContain("m-2");
});
