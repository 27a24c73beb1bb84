/** Runs each file in `benchmarks/`, and prints its rows as a Markdown table. */

import { existsSync, mkdtempSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { listSessionFiles } from "@plimsoll/pi/locations";
import { Command, Option } from "commander";
import { writeArchive } from "./archive.ts";
import type { Benchmark } from "./benchmark.ts";

const names = readdirSync(join(import.meta.dirname, "benchmarks")).map((file) => basename(file, ".ts"));
const command = new Command("npm run bench --")
  .option("--sessions <file...>", "recorded sessions to measure on (default: the bundled samples)")
  .option("--conversations <file...>", "conversations with labelled evidence, in LoCoMo's format")
  .option("--embeddings <model...>", "folders in Model2Vec's format, or local embeddings endpoints as URL#MODEL")
  .option("--archive <agent-dir>", "an agent directory to list and search; only read (default: cut from the sessions)")
  .addOption(new Option("--only <name...>", "the benchmarks to run").choices(names))
  .parse();
const options = command.opts<{
  sessions?: string[];
  conversations?: string[];
  embeddings?: string[];
  archive?: string;
  only?: string[];
}>();

const samples = listSessionFiles([join(import.meta.dirname, "../resources/samples")]).map(({ path }) => path);
const sessions = options.sessions?.map((file) => resolve(file)) ?? samples;
const conversations = options.conversations?.map((file) => resolve(file)) ?? [];
const embeddings = (options.embeddings ?? []).map((given): Record<string, string> => {
  const [endpoint = "", model = "default"] = given.split("#");
  return /^https?:/.test(given) ? { endpoint, model, provider: "llama.cpp" } : { staticModel: resolve(given) };
});
const givenArchive = options.archive && resolve(options.archive, "sessions");
const missing = [...sessions, ...conversations, givenArchive].find((path) => path && !existsSync(path));
if (missing) command.error(`${missing} does not exist.`);

const root = mkdtempSync(join(tmpdir(), "plimsoll-bench-"));
const archive = givenArchive || join(root, "archive");

function agentDir(): string {
  if (!existsSync(archive)) writeArchive(archive, sessions);
  const folder = mkdtempSync(join(root, "agent-"));
  symlinkSync(archive, join(folder, "sessions"), "junction");
  return folder;
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}\n`);
console.log("| Work | Peer | Ours | Target | Met |\n|---|---|---|---|---|");
try {
  for (const name of options.only ?? names) {
    const { run }: { run: Benchmark } = await import(`./benchmarks/${name}.ts`);
    const rows = await run({
      sessions,
      conversations,
      embeddings,
      scratch: mkdtempSync(join(root, `${name}-`)),
      agentDir,
    });
    for (const { work, peer, ours, target, met } of rows) {
      console.log(`| ${[work, peer, ours, target, met === null ? "" : met ? "yes" : "no"].join(" | ")} |`);
    }
  }
} finally {
  rmSync(root, { recursive: true, force: true });
}
