/** The checks that any new pin or fact passes, whoever proposes it. */

import type { Settings } from "../config/schema.ts";
import { highest } from "../privacy/levels.ts";
import type { FindSecrets } from "../privacy/secrets.ts";
import { type Content, isInForce, type MemoryRecord, type Scope } from "./record.ts";

const LONGEST_KEY = 160;
const SUBJECT = /^(.{1,80}?)\s+(?:is|defaults to|=)\s+\S/i;
/** "It is slow" and "it is red" are not about one thing. */
const NO_SUBJECT = /^(?:it|this|that|there|he|she|here|what)$/;
const NEGATION = /\b(?:do|does)(?: not|n['’]t)\b|\b(?:not|never|no longer)\b|n['’]t\b/gi;

export function normalKey(text: string): string | undefined {
  const words = text
    .normalize("NFC")
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu);
  return words?.join("-").slice(0, LONGEST_KEY);
}

/** The subject of "X is Y", "X defaults to Y" or "X = Y". */
export function keyOf(claim: string): string | undefined {
  const key = normalKey(SUBJECT.exec(claim.trim())?.[1] ?? "");
  return key && !NO_SUBJECT.test(key) ? key : undefined;
}

/**
 * Throws if a text may not be stored. A record may travel to a project with a lower default level, so it takes that of
 * the one where it was written.
 */
export function admitted(content: Content, { memory: limits, privacy }: Settings, findSecrets: FindSecrets): Content {
  const { kind, text } = content;
  const [name, setting] = kind === "pin" ? (["pin", "maxPinChars"] as const) : (["memory", "maxClaimChars"] as const);
  if (text.trim() === "") throw new Error(`A ${name} needs some text.`);
  if (text.length > limits[setting]) {
    throw new Error(
      `A ${name} has at most ${limits[setting]} characters (memory.${setting}), and this has ${text.length}.`,
    );
  }
  checkNoSecret(text, findSecrets);
  const level = highest([content.level, privacy.defaultClassification]);
  return { ...content, level: level === "normal" ? undefined : level };
}

export function checkNoSecret(text: string, findSecrets: FindSecrets): void {
  const [secret] = findSecrets(text);
  if (secret)
    throw new Error(
      `That seems to hold a secret (${secret.rule}), and secrets are never stored. Say where it is kept instead.`,
    );
}

export interface Clash {
  kind: "duplicate" | "sameKey" | "opposite";
  record: MemoryRecord;
}

/** The record in force, of the same scope, that a new one would repeat or contradict. What is temporary displaces nothing. */
export function clashOf(
  content: Content,
  scope: Scope,
  records: Iterable<MemoryRecord>,
  now: number,
): Clash | undefined {
  const peers = [...records].filter(
    (record) => record.content.kind === content.kind && record.scope.kind === scope.kind && isInForce(record, now),
  );
  const said = plain(content.text);
  const same = peers.find((record) => plain(record.content.text) === said);
  if (same) return { kind: "duplicate", record: same };
  if (content.kind !== "fact" || content.type === "temporary") return undefined;
  const positive = plain(content.text.replace(NEGATION, ""));
  for (const record of peers) {
    const other = record.content;
    if (other.kind !== "fact" || other.type === "temporary") continue;
    if (content.key && other.key === content.key) return { kind: "sameKey", record };
    if (plain(other.text.replace(NEGATION, "")) === positive) return { kind: "opposite", record };
  }
  return undefined;
}

function plain(text: string): string {
  return text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim().replace(/\.$/, "");
}
