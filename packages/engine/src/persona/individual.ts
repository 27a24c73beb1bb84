import { randomUUID } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { INDIVIDUAL_KEY } from "@plimsoll/core/config/schema";
import { idSchema, timeSchema } from "@plimsoll/core/memory/record";
import * as z from "zod";
import { MemoryJournal } from "../memory/memory-journal.ts";
import { checkRoot, createOnce, prepareRoot, readStored } from "./root.ts";

const IDENTITY_FORMAT = "plimsoll-individual-v1";
const IDENTITY = "identity.json";

/** Who an individual is, under whichever key and root it is kept. */
export const identitySchema = z.object({ id: idSchema, createdAt: timeSchema });

export type Identity = z.output<typeof identitySchema>;

const storedSchema = identitySchema.extend({ format: z.literal(IDENTITY_FORMAT), key: z.string() });

export interface Individual {
  key: string;
  identity: Identity;
  /** Facts and agreements. They outlive any core. */
  memory: MemoryJournal;
  /** Evidence, traits, and the reflections that maturity is counted from. */
  growth: MemoryJournal;
}

/** It writes nothing. */
export function findIndividual(root: string, key: string): Individual | undefined {
  const folder = folderOf(root, key);
  if (!checkRoot(root) || !existsSync(join(folder, IDENTITY))) return undefined;
  const { id, createdAt, key: own } = readStored(join(folder, IDENTITY), storedSchema);
  // Some file systems take two keys for one folder.
  if (own !== key) throw new Error(`${folder} belongs to the individual ${own}, not to ${key}.`);
  return {
    key,
    identity: { id, createdAt },
    memory: new MemoryJournal(join(folder, "memory.jsonl")),
    growth: new MemoryJournal(join(folder, "growth.jsonl")),
  };
}

/** The individual that a key names. If there is none, one is made: somebody new, unless `identity` says who. */
export function openIndividual(root: string, key: string, identity?: Identity): Individual {
  const found = findIndividual(root, key);
  if (found) return found;
  prepareRoot(root);
  const { id, createdAt } = identity ?? { id: randomUUID(), createdAt: Date.now() };
  createOnce(folderOf(root, key), IDENTITY, { format: IDENTITY_FORMAT, key, id, createdAt });
  return findIndividual(root, key) as Individual;
}

export function listIndividuals(root: string): Individual[] {
  const folder = join(root, "individuals");
  const keys = checkRoot(root) && existsSync(folder) ? readdirSync(folder).sort() : [];
  return keys.filter((key) => INDIVIDUAL_KEY.test(key)).flatMap((key) => findIndividual(root, key) ?? []);
}

function folderOf(root: string, key: string): string {
  if (!INDIVIDUAL_KEY.test(key)) throw new Error("An individual's key is up to 64 letters, digits, dots, _ and -.");
  return join(root, "individuals", key);
}
