/** Asks the app's API for each screen: of the session that is the argument or, without one, of the archive. */

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { QueryInput, QueryName, QueryOutput } from "@plimsoll/inspector/api/queries";
import { createInspector, type Inspector } from "@plimsoll/inspector/inspector";
import { printStep } from "./steps.ts";

const dist = join(import.meta.dirname, "../../dist");
const [path] = process.argv.slice(2);
let inspector: Inspector | undefined;

async function ask<Name extends QueryName>(name: Name, input: QueryInput<Name>): Promise<QueryOutput<Name>> {
  const request = new Request(`http://localhost/api/${name}`, { method: "POST", body: JSON.stringify(input) });
  const response = await inspector?.fetch(request);
  if (!response?.ok) throw new Error(`${name} failed: ${await response?.text()}`);
  return (await response.json()) as QueryOutput<Name>;
}

function time<Name extends QueryName>(name: Name, input: QueryInput<Name>): Promise<void> {
  return printStep(name, () => ask(name, input));
}

await printStep("start and index", async () => {
  const folders = { rendererDir: dist, samplesDir: dist, cwd: process.cwd() };
  inspector = createInspector({ env: process.env, workerFile: join(dist, "worker.js"), ...folders });
  if (path) await inspector.openPath(path);
  do await sleep(200);
  while ((await ask("status", {})).indexing);
});

if (path) {
  const [{ key, calls: call } = { key: "", calls: 0 }] = await ask("sessions", {});
  // A saved timeline would answer without the session being opened.
  await time("session", { key, leafId: "e0" });
  await time("context", { key, call });
  await time("transcript", { key });
  await time("cost", { key });
  await time("compactions", { key });
  await time("switches", { key });
  await time("search", { key, text: "the test" });
  await time("privacy", { key, call, model: "openai/gpt-5" });
  await time("sentSecrets", { key });
} else {
  await time("sessions", {});
  await time("overview", {});
  await time("search", { text: "the test" });
  await time("memory", {});
  await time("report", { format: "html", titles: true, jobId: "report" });
}
await inspector?.close();
