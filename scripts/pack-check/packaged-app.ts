/** Packages the Linux app around a placeholder for Electron's binary, and looks at what went in. */

import { deepEqual, ok } from "node:assert/strict";
import { existsSync, globSync, readFileSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { extractAll } from "@electron/asar";
import { Lane } from "@plimsoll/inspector/workers/lane";
import { writeFiles } from "../../test/support/pi-home.ts";
import { fromRoot } from "../bootstrap/project.js";
import type { Home } from "./home.ts";

/** What Electron's fuse tool looks for: a sentinel, a version, a count, and that many fuses. */
const PLACEHOLDER = `dL7pKGdnNz796PbbjQWNKmHXBZaB9tsX\x01\x09${"0".repeat(9)}`;

/** Each must match a file, and each file must match one. */
const UNPACKED = [
  "package.json",
  "dist/worker*.js",
  "resources/persona-core.md",
  "resources/samples/*.jsonl",
  "node_modules/better-sqlite3/{package.json,LICENSE,lib/**}",
  "node_modules/better-sqlite3/prebuilds/linux-x64.node",
];
const ARCHIVED = [
  ...["LICENSE", "resources/icon.png", "dist/desktop*.js", "dist/preload.cjs"],
  ...["dist/renderer/index.html", "dist/renderer/**", "dist/licenses/{main,renderer,worker}.txt"],
];

function holdsExactly(cwd: string, patterns: string[]): void {
  const files = (pattern: string | string[]): string[] =>
    globSync(pattern, { cwd }).filter((file) => statSync(join(cwd, file)).isFile());
  const expected = new Set(files(patterns));
  const missing = patterns.filter((pattern) => files(pattern).length === 0);
  const extra = files("**").filter((file) => !expected.has(file));
  deepEqual({ missing, extra }, { missing: [], extra: [] });
}

/** The package's files that some bundles name, but that are not beside them. */
function leftBehind(folder: string, bundles: string): string[] {
  const code = globSync(bundles, { cwd: folder }).map((file) => readFileSync(join(folder, file), "utf8"));
  return globSync("{dist,resources}/*.*", { cwd: fromRoot() }).filter(
    (file) =>
      !existsSync(join(folder, file)) &&
      code.some((text) =>
        [`"${basename(file)}"`, `"./${basename(file)}"`, `${file}"`].some((name) => text.includes(name)),
      ),
  );
}

export async function checkPackagedApp(home: Home): Promise<void> {
  const [electron, output, contents] = [join(home.path, "electron"), join(home.path, "out"), join(home.path, "asar")];
  writeFiles(electron, { electron: PLACEHOLDER, "resources/.keep": "", version: "" });
  const settings = [`-c.electronDist=${electron}`, `-c.directories.output=${output}`];
  await home.run(process.execPath, ["scripts/package.ts", "--linux", "dir", "--x64", ...settings], fromRoot());

  const archive = join(output, "linux-unpacked/resources/app.asar");
  extractAll(archive, contents);
  holdsExactly(contents, [...ARCHIVED, ...UNPACKED]);
  holdsExactly(`${archive}.unpacked`, UNPACKED);
  deepEqual(leftBehind(contents, "dist/desktop*.js"), []);
  deepEqual(leftBehind(`${archive}.unpacked`, "dist/worker*.js"), []);
  const icon = readFileSync(join(contents, "resources/icon.png"));
  ok(icon.readUInt32BE(16) >= 512, "The installers need an icon of at least 512 pixels.");

  // The worker as the app has it, with nothing of the checkout within reach, below a folder of another module type.
  writeFiles(home.path, { "package.json": JSON.stringify({ type: "commonjs" }) });
  const unpacked = `${archive}.unpacked`;
  const path = join(unpacked, "resources/samples/synthetic-short.jsonl");
  const shelf = { database: join(home.path, "context.db"), paths: [path], samples: [] };
  const lane = new Lane(join(unpacked, "dist/worker.js"));
  try {
    await lane.run("listFiles", shelf.database, shelf.paths);
    await lane.run("indexText", shelf.database, shelf.paths);
    ok((await lane.run("search", shelf, "train tickets", 1)).length > 0, "The worker's search found nothing.");
    const target = { key: "", path, synthetic: true, agentDir: home.agentDir };
    ok(JSON.parse(await lane.run("answerSessionQuery", "session", { key: "" }, target)).calls.length > 0);
  } finally {
    await lane.stop();
  }
}
