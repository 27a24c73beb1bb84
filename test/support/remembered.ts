// Stored memory for tests: sessions that hold records, an individual with a grown trait, and a Whale Soul V1 root.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Files, writeFiles } from "./pi-home.ts";
import { chain, header, jsonLines, type Row, reply, scratchFolder, user } from "./session-files.ts";

const DAY = 86_400_000;
const START = Date.UTC(2026, 0, 1);

export const event = (id: string, day: number, fields: Row): Row => ({ v: 1, id, at: START + day * DAY, ...fields });

export const fact = (text: string, fields: Row = {}): Row => ({ kind: "fact", type: "fact", text, ...fields });

export const added = (target: string, content: Row, fields: Row = {}): Row =>
  event(`add-${target}`, 0, {
    op: "add",
    target,
    scope: { kind: "individual" },
    content,
    sources: [{ speaker: "user", via: "cli" }],
    ...fields,
  });

export const memoryEntry = (...events: Row[]): Row => ({
  type: "custom",
  customType: "plimsoll-memory",
  data: { events },
});

export const journal = (events: Row[]) => jsonLines([{ format: "plimsoll-memory-v1" }, ...events]);

const said = (entryId: string, via = "tool") => [{ speaker: "user", via, sessionId: "shop", entryId }];

/** A pin of the session, a project's fact that was corrected, and a proposed agreement. */
export const SHOP_ROWS = [
  user("Set up the deploy script. The staging port is 4711."),
  reply("Done."),
  memoryEntry(
    added(
      "p-main",
      { kind: "pin", text: "Never push to main." },
      { scope: { kind: "session" }, sources: said("e1", "command") },
    ),
    added("f-port", fact("The staging port is 4711."), {
      scope: { kind: "project", path: "/home/dev/shop" },
      sources: said("e1"),
    }),
  ),
  user("We moved it. The staging port is 9042."),
  reply("Noted."),
  memoryEntry(
    event("revise-port", 3, {
      op: "revise",
      target: "f-port",
      content: fact("The staging port is 9042."),
      sources: said("e4"),
    }),
    added("a-tests", { kind: "agreement", text: "Run the tests before each commit." }, { scope: { kind: "session" } }),
    event("accept-tests", 1, { op: "accept", target: "a-tests", by: "agent" }),
  ),
];

export const SHOP = jsonLines([header({ id: "shop" }), ...chain(SHOP_ROWS)]);

const evidence = (id: string, text: string, result: string): Row =>
  added(
    id,
    { kind: "evidence", text, event: id, saidAt: START, choice: "showing the diff first", result, pass: 1 },
    { sources: said("e4", "reflection") },
  );

/** The files of the individual `default`, relative to the agent directory. */
export const INDIVIDUAL: Files = {
  "plimsoll/data/persona/manifest.json": { format: "plimsoll-persona-v1" },
  "plimsoll/data/persona/individuals/default/identity.json": {
    format: "plimsoll-individual-v1",
    key: "default",
    id: "6f1c9a52-0d3e-4b7a-9c11-5e2f8a7b3d40",
    createdAt: START,
  },
  "plimsoll/data/persona/individuals/default/memory.jsonl": journal([
    added("f-manager", fact("I prefer pnpm.", { type: "preference" })),
    event("revise-manager", 2, { op: "revise", target: "f-manager", content: fact("I prefer Bun now."), sources: [] }),
    added("f-english", fact("I write British English.")),
  ]),
  "plimsoll/data/persona/individuals/default/growth.jsonl": journal([
    evidence("e-one", "Seeing the diff first saved me a revert.", "good"),
    evidence("e-two", "For a typo I did not need the whole diff.", "bad"),
    added("t-diff", {
      kind: "trait",
      text: "Show the diff before explaining it.",
      dimension: "work_habit",
      situation: "after editing code",
      stage: "disputed",
      confidence: 0.8,
      supports: ["e-one"],
      opposes: ["e-two"],
      pass: 1,
      core: "companion@1",
    }),
    event("pass-1", 1, {
      op: "reflect",
      target: "r-1",
      sessionId: "shop",
      read: ["a", "b"],
      meaningful: ["a", "b"],
      isPass: true,
    }),
  ]),
};

export const v1Meta = (fields: Row = {}): Row => ({
  schema_version: 1,
  type: "preference",
  title: "Package manager",
  summary: "Prefers pnpm.",
  tags: ["topic:tooling"],
  status: "active",
  created_at: "2026-03-04T09:15:00.000Z",
  valid_to: null,
  superseded_by: null,
  ...fields,
});

export function v1Root(files: Files = { "entries/m-1/meta.json": v1Meta() }): string {
  const root = scratchFolder();
  writeFiles(root, files);
  return root;
}

/** Every byte below a folder, by path. */
export function bytesBelow(folder: string): Record<string, string> {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  return Object.fromEntries(
    files.map(({ parentPath, name }) => [join(parentPath, name), readFileSync(join(parentPath, name), "latin1")]),
  );
}

export const filesHolding = (folder: string, word: string) =>
  Object.entries(bytesBelow(folder)).flatMap(([path, bytes]) => (bytes.toLowerCase().includes(word) ? path : []));
