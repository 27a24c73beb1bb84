import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fromRoot } from "../bootstrap/project.js";

/** A piece of dist/ that is built on its own. */
export interface Part {
  name: string;
  /** Files and folders, from the project's root, that hold everything it is built from. */
  inputs: string[];
  /** Takes the fingerprint of its inputs, and returns the absolute paths of the files that it wrote. */
  build(fingerprint: string): Promise<string[]>;
}

interface Stamp {
  fingerprint: string;
  outputs: string[];
}

const INPUTS_OF_EVERY_PART = [
  "package.json",
  "package-lock.json",
  "tsconfig.json",
  "scripts/build",
  "scripts/build.ts",
];
const NEVER_BUNDLED = /^node_modules$|\.test\.tsx?$/;

export async function buildIfChanged(part: Part): Promise<void> {
  const stampFile = fromRoot("dist/.stamps", `${part.name}.json`);
  const previous: Stamp | undefined = existsSync(stampFile) ? JSON.parse(readFileSync(stampFile, "utf8")) : undefined;
  const fingerprint = fingerprintOf([...INPUTS_OF_EVERY_PART, ...part.inputs]);
  if (previous?.fingerprint === fingerprint && previous.outputs.every((file) => existsSync(fromRoot(file)))) return;

  const outputs = (await part.build(fingerprint)).map((file) => relative(fromRoot(), file));
  for (const file of previous?.outputs ?? []) {
    if (!outputs.includes(file)) rmSync(fromRoot(file), { force: true });
  }
  mkdirSync(dirname(stampFile), { recursive: true });
  writeFileSync(stampFile, JSON.stringify({ fingerprint, outputs } satisfies Stamp));
  console.error(`Built ${part.name}`);
}

function fingerprintOf(paths: string[]): string {
  const hash = createHash("sha256");
  const visit = (path: string): void => {
    const stats = statSync(fromRoot(path));
    if (!stats.isDirectory()) {
      hash.update(`${path}\0${stats.size}\0${stats.mtimeMs}\0`);
      return;
    }
    for (const name of readdirSync(fromRoot(path)).sort()) {
      if (!NEVER_BUNDLED.test(name)) visit(join(path, name));
    }
  };
  paths.forEach(visit);
  return hash.digest("hex");
}
