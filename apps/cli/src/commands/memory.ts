import { resolve } from "node:path";
import { reduce } from "@plimsoll/core/memory/reducer";
import { counted } from "@plimsoll/core/usage/figures";
import { checkRoot } from "@plimsoll/engine/persona/root";
import { printable } from "@plimsoll/engine/text/printable";
import { readExport, writeExport } from "@plimsoll/engine/transfer/export-file";
import { addRecord, type Destination, editRecord } from "@plimsoll/inspector/memory/edits";
import { type Holdings, holdingsOf } from "@plimsoll/inspector/memory/holdings";
import { type MemoryHome, personaPlace } from "@plimsoll/inspector/memory/journals";
import { memoryRows, memoryStatus } from "@plimsoll/inspector/memory/memory-view";
import type { Edit, FactType, ListedKind } from "@plimsoll/inspector/memory/memory-views";
import { recordView } from "@plimsoll/inspector/memory/record-view";
import { removeRecords } from "@plimsoll/inspector/memory/removal";
import { exportContents, type Import, importContents } from "@plimsoll/inspector/memory/transfer";
import { agentDir } from "@plimsoll/pi/locations";
import { commandLibrary, withListing } from "../command-library.ts";
import { importText, lines, PREVIEW, recordText, removalText, rowsText, statusText } from "../memory-text.ts";
import { printResult } from "../terminal.ts";

export interface MemoryOptions {
  /** Which of the two commands was run. `persona` sees the individual's records alone. */
  of: "memory" | "persona";
  json?: boolean;
  root?: string;
  individual?: string;
  apply?: boolean;
}

/** It lists no sessions. `persona` refuses a root that is not ours, where `memory` can do without. */
export function journalHome({ of, root, individual }: MemoryOptions): MemoryHome {
  const home = { agentDir: agentDir(), paths: [], root: root && resolve(root), individual };
  if (of === "persona") checkRoot(personaPlace(home).root);
  return home;
}

async function wholeHome(options: MemoryOptions): Promise<MemoryHome> {
  const [home, library] = [journalHome(options), commandLibrary()];
  return { ...home, paths: await withListing(library, async () => library.shelf.paths) };
}

async function homeFor(options: MemoryOptions): Promise<MemoryHome> {
  return options.of === "persona" ? journalHome(options) : wholeHome(options);
}

function warned(holdings: Holdings): Holdings {
  for (const notice of memoryStatus(holdings, Date.now()).notices) console.error(printable(notice));
  return holdings;
}

function withPreview(text: string, { apply }: MemoryOptions): string {
  return apply ? text : `${text}\n\n${PREVIEW}`;
}

export async function status(options: MemoryOptions): Promise<void> {
  printResult(memoryStatus(warned(holdingsOf(await homeFor(options))), Date.now()), options.json, statusText);
}

export async function list(
  words: string[],
  options: MemoryOptions & { kind?: ListedKind; all?: boolean },
): Promise<void> {
  const holdings = warned(holdingsOf(await homeFor(options)));
  const filter = { kind: options.kind, show: options.all ? ("all" as const) : undefined, query: words.join(" ") };
  const rows = memoryRows(holdings, filter, Date.now());
  const isWanted = (key: string): boolean => options.of === "memory" || !!holdings.held.get(key)?.individual;
  printResult(
    rows.filter(({ key }) => isWanted(key)),
    options.json,
    rowsText,
  );
}

export async function show(id: string, options: MemoryOptions): Promise<void> {
  printResult(recordView(holdingsOf(await wholeHome(options)), id, Date.now()), options.json, recordText);
}

export function add(
  words: string[],
  options: MemoryOptions & { pin?: boolean; type?: FactType; project?: boolean },
): void {
  const { of, pin, type, project, json } = options;
  const to: Destination = of === "persona" ? "individual" : project ? { project: process.cwd() } : "everywhere";
  const id = addRecord(journalHome(options), { kind: pin ? "pin" : "fact", text: words.join(" "), type }, to, "cli");
  printResult({ id }, json, () => `${pin ? "Pinned" : "Remembered"} as ${id}.`);
}

const DONE: Record<Edit["op"], string> = {
  correct: "Corrected",
  unpin: "Unpinned",
  expire: "Expired",
  restore: "Restored",
  accept: "Accepted",
  cancel: "Cancelled",
};

export async function edit(change: Edit, options: MemoryOptions): Promise<void> {
  const id = editRecord(await homeFor(options), change, "cli");
  printResult({ id }, options.json, () => lines(`${DONE[change.op]} ${id}.`));
}

export async function remove(ids: string[], options: MemoryOptions): Promise<void> {
  const removal = removeRecords(await wholeHome(options), ids, options.apply === true);
  printResult(removal, options.json, () => withPreview(removalText(removal), options));
}

export async function exportTo(file: string, options: MemoryOptions): Promise<void> {
  const home = await homeFor(options);
  warned(holdingsOf(home));
  const contents = exportContents(home, options.of, Date.now());
  const { shared, individual } = contents;
  writeExport(file, contents);
  const records = reduce([...shared, ...(individual?.memory ?? []), ...(individual?.growth ?? [])]).records.size;
  const whose = individual ? `, with the individual ${individual.key},` : "";
  printResult({ path: resolve(file), records, individual: individual?.key ?? null }, options.json, ({ path }) =>
    lines(`Exported ${counted(records, "record")}${whose} to ${path}.`),
  );
}

export async function importFrom(file: string, options: MemoryOptions): Promise<void> {
  const { shared, individual } = readExport(file);
  if (options.of === "persona" && !individual)
    throw new Error(`${file} has no individual. Use \`plimsoll memory import\`.`);
  const incoming = { shared: options.of === "persona" ? [] : shared, individual };
  const result = importContents(await wholeHome(options), incoming, options.apply === true);
  printResult(result, options.json, () => withPreview(importText(result), options) + howToUse(result));
}

/** The settings that are still needed before a new session is that individual's. */
export function howToUse({ applied, individual }: Import): string {
  if (!applied || !individual) return "";
  const { root, key, settings } = personaPlace({ agentDir: agentDir(), paths: [] });
  const needed = [
    ...(root === individual.root ? [] : [`persona.root to ${individual.root}`]),
    ...(key === individual.key ? [] : [`persona.individualKey to ${individual.key}`]),
    ...(settings.persona.enabled ? [] : ["persona.enabled to true"]),
  ];
  return needed.length > 0 ? `\n${lines(`To use it, set ${needed.join(", ")} with \`plimsoll config set\`.`)}` : "";
}
