import { textOf } from "@plimsoll/core/history/message";
import { headingAt } from "@plimsoll/core/recall/originals";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { stampOf } from "@plimsoll/engine/index/file-state";
import { isSearchable } from "@plimsoll/engine/index/indexer";
import { table } from "@plimsoll/engine/text/printable";
import type { LiveSession } from "../live-session.ts";
import { DS4_WARNING, isDs4Loaded } from "../neighbours.ts";
import type { Artifact } from "../tools/session-artifacts.ts";
import { facts, type Lines, type Subcommand, shortened } from "./subcommand.ts";

const MOST_ROWS = 20;

interface Check {
  name: string;
  detail: string;
  isFault?: boolean;
}

function megabytes(bytes: number): string {
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

async function storeUse(session: LiveSession): Promise<string> {
  const used = await session.upkeep.artifacts.store.bytes();
  return `${megabytes(used)} of ${megabytes(session.settings().artifacts.maxStoreBytes)} used, by all sessions`;
}

export const artifacts: Subcommand = {
  summary: "The large tool results that the model can search",
  async run({ session }): Promise<Lines> {
    const all = session.upkeep.artifacts.list();
    const why = session.upkeep.artifacts.whyNotStored();
    const store = why ? `Nothing is stored, as ${why}.` : `Store: ${await storeUse(session)}.`;
    const limit = whole(session.settings().artifacts.maxInlineToolResultChars);
    if (all.length === 0) return [`No tool result on this branch is over ${limit} characters.`, store];
    const rows = await Promise.all(all.slice(-MOST_ROWS).map((artifact) => rowOf(session, artifact)));
    return [
      `This branch has ${counted(all.length, "large tool result")}.${rows.length < all.length ? ` The latest ${rows.length}:` : ""}`,
      "",
      table(rows, [
        { heading: "BYTES", cell: ({ bytes }) => whole(bytes), align: "right" },
        { heading: "HELD", cell: ({ held }) => held },
        { heading: "SOURCE", cell: ({ source }) => shortened(source, 28) },
      ]),
      "",
      store,
    ];
  },
};

async function rowOf(
  session: LiveSession,
  { at, result, fullPath }: Artifact,
): Promise<{ bytes: number; held: string; source: string }> {
  const { store } = session.upkeep.artifacts;
  const source = headingAt(session.managed.planner.branch(), at).replace(" Result of", "");
  const uncut = fullPath === undefined ? undefined : await store.sizeOf({ name: fullPath });
  if (uncut !== undefined) return { bytes: uncut, held: "stored, uncut", source };
  const text = textOf(result);
  const held = (await store.sizeOf({ text })) === undefined ? "in the session" : "stored";
  return { bytes: Buffer.byteLength(text), held, source };
}

export const health: Subcommand = {
  summary: "Check planning, settings, the journal and the cache",
  async run({ session, pi }): Promise<Lines> {
    const { notices } = session.settingsFiles.current();
    const { fallbacks, lastError, ownTools } = session;
    const { journalPath } = session.managed;
    const isSaved = session.adapter.context.sessionManager.getSessionFile() !== undefined;
    const why = session.upkeep.artifacts.whyNotStored();
    const tools = pi.getActiveTools().filter((name) => ownTools.has(name));
    const checks: Check[] = [
      {
        name: "Planning",
        detail: `${counted(fallbacks, "call")} fell back to Pi's own context`,
        isFault: fallbacks > 0,
      },
      { name: "Settings", detail: notices.join(" ") || "all apply", isFault: notices.length > 0 },
      {
        name: "Journal",
        detail: isSaved ? `${journalPath ? "can" : "cannot"} be used to resume` : "none: this session is not saved",
        isFault: isSaved && !journalPath,
      },
      { name: "Index", ...indexCheck(session) },
      { name: "Artifacts", detail: why ? `not stored, as ${why}` : await storeUse(session) },
      {
        name: "Tools",
        detail: tools.join(", ") || "none active, so the model cannot recall",
        isFault: tools.length === 0,
      },
      ...(isDs4Loaded(pi) ? [{ name: "DS4", detail: DS4_WARNING, isFault: true }] : []),
      ...(lastError ? [{ name: "Last fault", detail: lastError, isFault: true }] : []),
    ];
    const faults = checks.filter(({ isFault }) => isFault).length;
    return [
      faults === 0 ? "All is well." : `${counted(faults, "thing needs", "things need")} attention.`,
      "",
      ...facts(checks.map(({ name, detail, isFault }) => [`${isFault ? "!" : "✓"} ${name}`, detail])),
    ];
  },
};

function indexCheck({ upkeep }: LiveSession): Omit<Check, "name"> {
  const path = upkeep.sessionPath();
  if (!path) return { detail: "this session has no file to index" };
  try {
    const indexed = upkeep.withIndex((index) => index.session(path));
    if (indexed && indexed.state.stamp === stampOf(path)?.stamp && isSearchable(indexed)) {
      return { detail: `current, with ${counted(indexed.entries, "entry", "entries")} of this session` };
    }
    if (upkeep.indexFault) return { detail: `behind: ${upkeep.indexFault}`, isFault: true };
    upkeep.indexSoon();
    return { detail: "catching up while Pi is idle" };
  } catch (error) {
    return { detail: (error as Error).message, isFault: true };
  }
}

export const rebuildIndex: Subcommand = {
  summary: "Index this session again, and restore its artifacts",
  async run({ session: { upkeep } }): Promise<Lines> {
    const path = upkeep.sessionPath();
    if (!path) return ["This session has no file, so there is nothing to index."];
    const restored = await upkeep.artifacts.restoreAll();
    try {
      const entries = await upkeep.reindex(path);
      return [
        `Indexed ${counted(entries, "entry", "entries")} of this session, and restored ${counted(restored, "artifact")}.`,
        "To index all sessions again, run plimsoll rebuild.",
      ];
    } catch (cause) {
      throw new Error(`Could not rebuild ${upkeep.database}: ${(cause as Error).message}`, { cause });
    }
  },
};
