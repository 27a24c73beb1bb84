// Writes this version's golden file and fixtures, unless the version has been released.
import { execFileSync } from "node:child_process";
import { cpSync, globSync, mkdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { fail, fromRoot } from "../../scripts/bootstrap/project.js";
import { buildOrExit } from "../../scripts/steps.ts";
import { writeFiles } from "../support/pi-home.ts";
import { currentContracts, DATABASES, RELEASES, VERSION } from "./contracts.ts";
import { workIn } from "./used-home.ts";

/** The files hold this path, so it is one that says nothing about whoever recorded them. */
const HOME = "/tmp/plimsoll-fixture";

if (execFileSync("git", ["tag", "--list", `v${VERSION}`], { cwd: fromRoot() }).length > 0) {
  fail(`${VERSION} is released, and its contracts are frozen. Raise the version in package.json first.`);
}
buildOrExit();

mkdirSync(HOME);
try {
  await workIn(HOME);
  const cwd = join(HOME, "agent");
  const databases = Object.values(DATABASES).map(({ files }) => files);
  // Closing the last connection moves the write-ahead log into the file.
  for (const file of globSync(databases, { cwd })) new Sqlite(join(cwd, file)).exec("PRAGMA wal_checkpoint").close();
  const kept = globSync(["sessions/**", "plimsoll/data/**", ...databases], { cwd }).filter(
    (file) => statSync(join(cwd, file)).isFile() && !file.endsWith(".lock"),
  );
  for (const file of kept) {
    const bytes = readFileSync(join(cwd, file));
    const path = [fromRoot(), homedir(), process.execPath].find((each) => bytes.includes(each));
    if (path) throw new Error(`${file} names ${path}.`);
  }
  const release = join(RELEASES, VERSION);
  rmSync(release, { recursive: true, force: true });
  writeFiles(release, { "contracts.json": `${JSON.stringify(currentContracts(), null, 2)}\n` });
  for (const file of kept) cpSync(join(cwd, file), join(release, "agent", file));
  console.log(`Wrote ${release}`);
} finally {
  rmSync(HOME, { recursive: true, force: true, maxRetries: 5 });
}
