import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { whole } from "@plimsoll/core/usage/figures";
import { table } from "@plimsoll/engine/text/printable";
import { migrateV1 } from "@plimsoll/inspector/memory/migration";
import { type PersonaStatus, personaStatus } from "@plimsoll/inspector/memory/persona-status";
import { importText, lines } from "../memory-text.ts";
import { printResult } from "../terminal.ts";
import { howToUse, journalHome, type MemoryOptions } from "./memory.ts";

function describe({ enabled, root, core, key, individuals }: PersonaStatus): string {
  const opening = lines(`The persona is ${enabled ? "on" : "off"}. Its core is ${core}, and its root ${root}.`);
  if (individuals.length === 0) return `${opening}\nThere is no individual yet.`;
  const list = table(individuals, [
    { heading: "KEY", cell: (each) => (each.key === key ? `${each.key} *` : each.key) },
    { heading: "IDENTITY", cell: ({ identity }) => identity.id },
    { heading: "MEMORIES", cell: ({ memories }) => whole(memories), align: "right" },
    { heading: "TRAITS", cell: ({ traits }) => whole(traits), align: "right" },
    { heading: "LOADED", cell: ({ loadedTraits }) => whole(loadedTraits), align: "right" },
    { heading: "STABILITY", cell: ({ stability }) => stability },
    { heading: "EVENTS/SESSIONS/PASSES", cell: ({ maturity: m }) => `${m.events}/${m.sessions}/${m.passes}` },
  ]);
  return `${opening}\n\n${list}`;
}

export function status(options: MemoryOptions): void {
  printResult(personaStatus(journalHome(options)), options.json, describe);
}

export function migrate(given: string | undefined, options: MemoryOptions & { snapshot?: string }): void {
  const { apply, snapshot, json } = options;
  const source = given ?? join(process.env.DSH_HOME || join(homedir(), ".dsh"), "whale-soul", "memory");
  if (!existsSync(source)) throw new Error(`There is no folder ${source}.`);
  if (apply && !snapshot) throw new Error("--apply needs the --snapshot that a preview prints. Run it without first.");
  const result = migrateV1(journalHome({ ...options, of: "memory" }), source, apply ? snapshot : undefined);
  const next = `This is a preview, and nothing has changed. To do it, add --apply --snapshot ${result.snapshot}`;
  printResult(result, json, ({ warnings }) =>
    [importText(result) + howToUse(result), lines(warnings), apply ? "" : next].filter(Boolean).join("\n\n"),
  );
}
