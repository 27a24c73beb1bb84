import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";

/**
 * Pi calls a project trusted when it has nothing that Pi itself guards, even for a user who trusts none by default.
 * For that user, only a decision that they saved counts.
 */
export function isTrusted(pi: ExtensionAPI, context: ExtensionContext, agentDir: string, root: string): boolean {
  if (!context.isProjectTrusted()) return false;
  if (pi.getSettings().defaultProjectTrust !== "never") return true;
  const file = join(agentDir, "trust.json");
  const decisions = existsSync(file) ? JSON.parse(new TextDecoder().decode(readFileSync(file))) : {};
  for (let folder = root; ; folder = dirname(folder)) {
    if (typeof decisions[folder] === "boolean") return decisions[folder];
    if (dirname(folder) === folder) return false;
  }
}
