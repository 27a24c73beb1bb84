/** One entry of a Whale Soul V1 root, as events of ours. */

import { createHash } from "node:crypto";
import { parseJson } from "@plimsoll/core/history/parse-json";
import { EVENT_VERSION, type MemoryEvent } from "@plimsoll/core/memory/event";
import { type Content, idSchema, type Source, type Status, timeSchema } from "@plimsoll/core/memory/record";
import { createScanner } from "jsonc-parser";
import * as z from "zod";

/** An entry's files, by name. */
export type EntryFiles = Map<string, string>;

type Fact = Extract<Content, { kind: "fact" }>;

const words = z.string().trim().min(1).optional().catch(undefined);
const time = z.string().transform(Date.parse).pipe(timeSchema).optional().catch(undefined);

/** V1 itself falls back to a default for each field that it cannot read. */
const metaSchema = z.object({
  schema_version: z.unknown().default(1),
  type: words,
  title: words,
  summary: words,
  tags: z.array(z.string()).catch([]),
  entities: z.array(z.string()).catch([]),
  pinned: z.boolean().catch(false),
  user_edited: z.boolean().catch(false),
  status: words,
  archive_reason: words,
  superseded_by: idSchema.optional().catch(undefined),
  canonical_key: words,
  subject_id: words,
  created_at: time,
  updated_at: time,
  valid_from: time,
  valid_to: time,
});

type Meta = z.output<typeof metaSchema>;

/** A promise was never accepted by two sides, so it is a fact and no agreement. */
const FACT_TYPES = new Map<string | undefined, Fact["type"]>([
  ["preference", "preference"],
  ["episode", "episode"],
  ["emotion", "episode"],
]);

export function translateEntry(
  id: string,
  files: EntryFiles,
  inQuarantine: boolean,
): { events: MemoryEvent[]; warnings: string[] } {
  const sound = metaSchema.safeParse(parseJson(files.get("meta.json") ?? "")).data;
  const meta = sound ?? metaSchema.parse({});
  if (meta.schema_version !== 1) {
    throw new Error(`The entry ${id} has schema version ${JSON.stringify(meta.schema_version)}. Only 1 can be read.`);
  }
  const layer = (name: string): string | undefined => files.get(name)?.replaceAll("\r\n", "\n").trim() || undefined;
  const said = rawTexts(files.get("raw.jsonl") ?? "");
  const unread = sound ? undefined : layer("meta.json");
  const text = layer("gist.md") ?? meta.summary ?? meta.title ?? layer("detail.md") ?? said[0] ?? unread;
  if (text === undefined) return { events: [], warnings: [`${id} holds no text, and is left out.`] };

  // V1's model wrote even the raw layer, so none of it may pass for the user's words.
  const origin: Source = { speaker: "unknown", via: "migration", file: id };
  const sources = [origin, ...said.map((quote): Source => ({ ...origin, speaker: "agent", quote }))];
  const detail = [layer("detail.md"), unread].filter(Boolean).join("\n\n") || undefined;
  const at = meta.created_at ?? meta.updated_at ?? 0;
  const header = { v: EVENT_VERSION, target: id } as const;
  const content = factOf(meta, text, detail);
  const events: MemoryEvent[] = [
    { ...header, id: eventId(id, "add"), at, op: "add", scope: { kind: "individual" }, content, sources },
  ];
  const ending = sound && !inQuarantine ? endingOf(meta) : BROKEN;
  const endedAt = Math.max(at, meta.valid_to ?? meta.updated_at ?? 0);
  if (ending) events.push({ ...header, id: eventId(id, "status"), at: endedAt, op: "status", ...ending });
  return { events, warnings: ending === BROKEN ? [`${id} is damaged. Its text is kept, marked invalid.`] : [] };
}

function factOf(meta: Meta, text: string, detail: string | undefined): Fact {
  const type = FACT_TYPES.get(meta.type) ?? "fact";
  const formerType = meta.type && meta.type !== type ? [`kind:${meta.type}`] : [];
  return {
    kind: "fact",
    type,
    text,
    detail,
    title: meta.title,
    key: meta.canonical_key,
    tags: [...new Set([...meta.tags, ...meta.entities, ...formerType, ...(meta.pinned ? ["pinned"] : [])])],
    subject: meta.subject_id,
    protected: meta.user_edited || meta.pinned || undefined,
    validFrom: meta.valid_from,
    validUntil: meta.valid_to,
  };
}

interface Ending {
  status: Status;
  reason?: string;
  supersededBy?: string;
}

const BROKEN: Ending = { status: "invalid", reason: "It was damaged in Whale Soul." };

function endingOf({ status, superseded_by: supersededBy, archive_reason: reason }: Meta): Ending | undefined {
  if (status === "quarantined") return { status: "invalid", reason: "It was quarantined in Whale Soul." };
  if (supersededBy || status === "superseded") return { status: "superseded", supersededBy };
  return status === "archived" ? { status, reason } : undefined;
}

function eventId(entryId: string, op: string): string {
  return createHash("sha256").update(`whale-soul-v1 ${op} ${entryId}`).digest("hex").slice(0, 20);
}

/** What is not one of V1's objects is kept as it stands. */
function rawTexts(file: string): string[] {
  return file
    .split("\n")
    .flatMap(objectsOn)
    .map((text) => z.object({ content: z.string() }).safeParse(parseJson(text)).data?.content ?? text)
    .filter((text) => text.trim() !== "");
}

/** Early merges put objects side by side on a line. A `}{` inside a string is no boundary. */
function objectsOn(line: string): string[] {
  const scanner = createScanner(line, true);
  const starts = [0];
  for (let previous = ""; scanner.getPosition() < line.length; ) {
    scanner.scan();
    const first = line[scanner.getTokenOffset()] ?? "";
    if (previous === "}" && first === "{") starts.push(scanner.getTokenOffset());
    previous = first;
  }
  return starts.map((start, index) => line.slice(start, starts[index + 1]).trim());
}
