import { sum } from "@plimsoll/core/usage/apportion";
import { counted, dollars } from "@plimsoll/core/usage/figures";
import { printable, table } from "@plimsoll/engine/text/printable";
import type { SessionRow } from "@plimsoll/inspector/api/library-views";
import { thisThread } from "@plimsoll/inspector/workers/this-thread";
import { commandLibrary, withListing } from "../command-library.ts";
import { idShortener } from "../short-ids.ts";
import { printResult } from "../terminal.ts";

export function listSessions(library = commandLibrary()): Promise<SessionRow[]> {
  return withListing(library, () => thisThread.run("sessions", library.shelf));
}

function localMinute(time: number): string {
  const local = new Date(time - new Date(time).getTimezoneOffset() * 60_000);
  return time ? local.toISOString().slice(0, 16).replace("T", " ") : "";
}

function describe(rows: SessionRow[]): string {
  const shorten = idShortener(rows.map(({ id }) => id));
  const list = table(rows, [
    { heading: "ID", cell: ({ id }) => shorten(id) },
    { heading: "UPDATED", cell: ({ updatedAt }) => localMinute(updatedAt) },
    { heading: "CALLS", cell: ({ calls }) => String(calls), align: "right" },
    { heading: "COST", cell: ({ cost }) => dollars(cost), align: "right" },
    { heading: "PROJECT", cell: ({ cwd }) => cwd.split(/[/\\]/).findLast(Boolean) ?? cwd },
    { heading: "TITLE", cell: ({ title, problems }) => (problems.length > 0 ? `! ${title}` : title) },
  ]);
  const damage = rows.flatMap(({ path, problems: [first, ...more] }) => {
    const rest = more.length > 0 ? ` (and ${more.length} more)` : "";
    return first ? printable(`! ${path}:${first.line}: ${first.message}${rest}`) : [];
  });
  const total = sum(rows.map(({ cost, copiedCost }) => cost - copiedCost));
  const forks = rows.some(({ copiedCost }) => copiedCost > 0) ? ", counting once what forks copied" : "";
  return [list, "", ...damage, `${counted(rows.length, "session")}, ${dollars(total)}${forks}.`].join("\n");
}

export async function sessions({ json }: { json?: boolean }): Promise<void> {
  const library = commandLibrary();
  printResult(await listSessions(library), json, (rows) =>
    rows.length > 0 ? describe(rows) : printable(`No sessions in ${library.status.sources.join(", ")}.`),
  );
}
