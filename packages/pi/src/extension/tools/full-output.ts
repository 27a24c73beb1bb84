import { lstat, readFile } from "node:fs/promises";
import { basename, isAbsolute } from "node:path";
import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { type ToolResultMessage, textOf } from "@plimsoll/core/history/message";
import { asFields, asText } from "../../session/fields.ts";

/** As Pi's bash tool names the temporary file that holds an output which it cut. */
const OUTPUT_FILE = /^pi-bash-[0-9a-f]{16}\.log$/;

/**
 * Where the whole of a cut result is. Any tool can put any path in its details, so only Pi's own bash is believed.
 * If the result is no longer what bash gave, something has censored it, and the file would undo that.
 */
export function fullOutputPath(
  pi: ExtensionAPI,
  context: ExtensionContext,
  result: ToolResultMessage,
): string | undefined {
  const entry = context.sessionManager.getEntry(result.id);
  if (result.toolName !== "bash" || entry?.type !== "message" || entry.message.role !== "toolResult") return undefined;
  const details = asFields(entry.message.details);
  const [path, shown] = [asText(details.fullOutputPath), asText(asFields(details.truncation).content)];
  if (!isAbsolute(path) || !OUTPUT_FILE.test(basename(path)) || !textOf(result).startsWith(shown)) return undefined;
  const isPis = pi.getAllTools().some(({ name, sourceInfo }) => name === "bash" && sourceInfo.source === "builtin");
  return isPis && textOf(result).includes(`Full output: ${path}]`) ? path : undefined;
}

/** Undefined if the file is gone or too large. The temporary folder is shared, so it must be a plain file of ours. */
export async function readFullOutput(path: string, maxBytes: number): Promise<string | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  if (!stats?.isFile() || stats.size > maxBytes || stats.uid !== (process.getuid?.() ?? stats.uid)) return undefined;
  return readFile(path, "utf8").catch(() => undefined);
}
