// What other programs, and files already on users' disks, rely on.
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKS } from "@plimsoll/adapter-kit/conformance/checks";
import { CAPABILITY_VERSIONS } from "@plimsoll/core/adapter/capabilities";
import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { EVENT_VERSION } from "@plimsoll/core/memory/event";
import { MIGRATIONS as index } from "@plimsoll/engine/index/schema";
import { MIGRATIONS as project } from "@plimsoll/engine/project/project-index";
import { MIGRATIONS as samples } from "@plimsoll/engine/quality/sample-store";
import { MIGRATIONS as scores } from "@plimsoll/engine/quality/score-cache";
import { MIGRATIONS as vectors } from "@plimsoll/engine/semantic/vector-cache";
import { checksumOf } from "@plimsoll/engine/storage/migrations";
import manifest from "../../package.json" with { type: "json" };
import { fromRoot } from "../../scripts/bootstrap/project.js";

export const RELEASES = join(import.meta.dirname, "releases");
export const VERSION = manifest.version;

/** Each database, with its place in the agent directory. */
export const DATABASES = {
  index: { migrations: index, files: "plimsoll/cache/context.db" },
  project: { migrations: project, files: "plimsoll/cache/*/*.db" },
  samples: { migrations: samples, files: "plimsoll/data/quality-samples.db" },
  scores: { migrations: scores, files: "plimsoll/cache/quality.db" },
  vectors: { migrations: vectors, files: "plimsoll/cache/vectors.db" },
};

/** Read from the source, so that a new format is pinned without anyone remembering to list it. */
function versionIds() {
  const sources = globSync("packages/*/src/**/*.ts", { cwd: fromRoot() }).filter((file) => !file.endsWith(".test.ts"));
  const ids = sources.flatMap(
    (file) => readFileSync(fromRoot(file), "utf8").match(/(?<=")[a-z][a-z\d-]*-v\d+(?=")/g) ?? [],
  );
  return [...new Set(ids)].sort();
}

export function currentContracts() {
  const migrations = Object.entries(DATABASES).map(([database, { migrations }]) => [
    database,
    migrations.map(({ name, sql }) => ({ name, checksum: checksumOf(sql) })),
  ]);
  return {
    versions: versionIds(),
    memoryEventVersion: EVENT_VERSION,
    capabilities: CAPABILITY_VERSIONS,
    conformanceChecks: Object.keys(CHECKS),
    migrations: Object.fromEntries(migrations),
    defaultSettings: DEFAULT_SETTINGS,
  };
}
