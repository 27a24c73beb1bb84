import { createHmac, randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { secretsIn } from "@plimsoll/core/privacy/secret-patterns";
import type { SecretMatch, SecretScanner } from "@plimsoll/core/privacy/secrets";
import { vendorTokens } from "./vendor-tokens.ts";

const KEY_BYTES = 32;
const SHORTEST_SCANNED = 10;

export function findSecrets(text: string): SecretMatch[] {
  return text.length < SHORTEST_SCANNED ? [] : secretsIn(text, vendorTokens);
}

/** Finds secrets, and names them by a hash under a key that stays on this machine and is made when first needed. */
export function secretScanner(agentDir: string, onFault?: (message: string) => void): SecretScanner {
  let key: Buffer | undefined;
  return {
    find: findSecrets,
    digest(value): string {
      key ??= placeholderKey(join(agentDir, "plimsoll", "data", "placeholder.key"), onFault);
      return createHmac("sha256", key).update(value).digest("hex");
    },
  };
}

function placeholderKey(path: string, onFault?: (message: string) => void): Buffer {
  const fresh = randomBytes(KEY_BYTES);
  try {
    createOnce(path, fresh);
    const stored = readFileSync(path);
    if (stored.length !== KEY_BYTES) throw new Error(`${path} is damaged; delete it to make a new one`);
    return stored;
  } catch (error) {
    onFault?.(`Secrets are still replaced, but their placeholders will change on restart: ${(error as Error).message}`);
    return fresh;
  }
}

/** It appears whole, so that a full disk, a kill or another Pi starting at the same moment never meets half a key. */
function createOnce(path: string, content: Buffer): void {
  if (existsSync(path)) return;
  const draft = `${path}.${randomUUID()}`;
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  try {
    writeFileSync(draft, content, { mode: 0o600, flush: true });
    linkSync(draft, path);
  } catch (error) {
    // Some file systems have no links. Unlike a link, a rename could replace another's key.
    if (existsSync(path)) return;
    if ((error as NodeJS.ErrnoException).syscall !== "link") throw error;
    renameSync(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}
