import { realpathSync, statSync } from "node:fs";
import type { SessionRow } from "@plimsoll/inspector/api/library-views";

const MOST_NAMED = 10;

/** The real path of the session file that a command's SESSION names: a path, or else the start of an id. */
export async function resolveSession(session: string): Promise<string> {
  const stats = statSync(session, { throwIfNoEntry: false });
  if (stats?.isFile()) return realpathSync.native(session);
  if (stats && !stats.isDirectory())
    throw new Error(`${session} is not a regular file. Save the session to one first.`);
  if (session === "" || /[/\\]|\.jsonl$/.test(session)) {
    throw new Error(stats ? `${session} is a folder, not a session file.` : `There is no file "${session}".`);
  }
  // Loaded only now, so that a command given a path never opens the index.
  const { listSessions } = await import("./commands/sessions.ts");
  return byIdPrefix(await listSessions(), session).path;
}

function byIdPrefix(rows: SessionRow[], prefix: string): SessionRow {
  const exact = rows.filter(({ id }) => id === prefix);
  const matches = exact.length > 0 ? exact : rows.filter(({ id }) => id.toLowerCase().startsWith(prefix.toLowerCase()));
  const [first, second] = matches;
  if (!first)
    throw new Error(`"${prefix}" is neither a file nor the start of a session's id. See \`plimsoll sessions\`.`);
  if (!second) return first;
  const named = matches.slice(0, MOST_NAMED).map(({ id, path }) => `  ${id}  ${path}`);
  if (matches.length > MOST_NAMED) named.push(`  and ${matches.length - MOST_NAMED} more`);
  throw new Error(
    [`"${prefix}" matches ${matches.length} sessions. Give more of the id, or a path:`, ...named].join("\n"),
  );
}
