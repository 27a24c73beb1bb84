import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { printable } from "@plimsoll/engine/text/printable";
import { agentDir } from "@plimsoll/pi/locations";
import { readRegistration, register } from "@plimsoll/pi/registration";
import { installation } from "../installation.ts";
import { printResult } from "../terminal.ts";
import type { Finding } from "./doctor.ts";

function missingIn(root: string): string | undefined {
  return ["extension.js", "engine.js"].map((name) => join(root, "dist", name)).find((file) => !existsSync(file));
}

function ds4Advice(source: string): string {
  return `The DS4 Context Engine is installed too, and both rewrite each request. Remove it: pi remove ${source}`;
}

export function install({ json }: { json?: boolean }): void {
  const root = realpathSync(installation.root);
  const missing = missingIn(root);
  if (missing) throw new Error(`${missing} is missing. Run \`npm run build\` first.`);
  if (/[/\\]_npx[/\\]/.test(root)) {
    throw new Error("This copy is in npx's cache, which npm may empty. Run `npm install -g plimsoll` first.");
  }
  const { file, copies, ds4 } = readRegistration(agentDir());
  const replaced = copies.filter(({ folder }) => folder !== root).map(({ source }) => source);
  const changed = register(agentDir(), root);
  printResult({ file, source: root, changed, replaced, ds4 }, json, () =>
    [
      changed ? `Added ${root} to ${file}. Pi loads it when it next starts.` : `${root} is already in ${file}.`,
      ...replaced.map((source) => `It takes the place of ${source}.`),
      ...(ds4 ? [ds4Advice(ds4)] : []),
    ]
      .map(printable)
      .join("\n"),
  );
}

export function uninstall({ json }: { json?: boolean }): void {
  const { file, copies } = readRegistration(agentDir());
  const changed = register(agentDir(), null);
  const removed = copies.map(({ source }) => source);
  const kept = `Your sessions and ${join(agentDir(), "plimsoll")} are as they were.`;
  printResult({ file, changed, removed }, json, () =>
    printable(changed ? `Removed ${removed.join(" and ")} from ${file}. ${kept}` : `Plimsoll is not in ${file}.`),
  );
}

/** The inspector works without the extension, so its absence is no fault. */
export function checkRegistration(): Finding {
  const { file, copies, ds4 } = readRegistration(agentDir());
  const [copy, second] = copies;
  if (!copy) return { status: "ok", detail: "Not registered with Pi. To let it plan calls, run `plimsoll install`." };
  if (second) return { status: "failed", detail: `${file} names Plimsoll more than once. Run \`plimsoll install\`.` };
  const missing = copy.folder && missingIn(copy.folder);
  if (missing)
    return { status: "failed", detail: `Pi would load ${missing}, which is missing. Run \`plimsoll install\`.` };
  if (ds4) return { status: "warning", detail: ds4Advice(ds4) };
  return { status: "ok", detail: `Pi loads ${copy.source}.` };
}
