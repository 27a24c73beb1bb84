/** The arguments of `plimsoll memory` and `plimsoll persona`, which share most subcommands. */

import { LISTED_KINDS } from "@plimsoll/inspector/memory/memory-views";
import { type Command, Option } from "commander";
import type { MemoryOptions } from "./commands/memory.ts";

const actions = (): Promise<typeof import("./commands/memory.ts")> => import("./commands/memory.ts");
const personaActions = (): Promise<typeof import("./commands/persona.ts")> => import("./commands/persona.ts");

const APPLY = "do it; without this, it is only previewed";

const ENDINGS = [
  ["unpin", "stop sending a pin"],
  ["expire", "stop sending a fact or a trait"],
  ["restore", "undo an unpin or an expiry"],
  ["accept", "accept a proposed agreement"],
  ["cancel", "cancel an agreement"],
] as const;

export function addMemoryCommands(program: Command): void {
  addGroup(program, "memory", "show and change pins, facts, agreements and traits");
  addGroup(program, "persona", "show, change and move an individual");
}

function addGroup(program: Command, of: MemoryOptions["of"], description: string): void {
  const group = program
    .command(of)
    .description(description)
    .option("--root <folder>", "the folder that holds individuals (default: persona.root)")
    .option("--individual <key>", "the individual (default: persona.individualKey)");
  const all = <Own extends object>(own: Own): Own & MemoryOptions => ({ ...group.optsWithGlobals(), ...own, of });

  group
    .command("status", { isDefault: true })
    .description(of === "memory" ? "count what is stored" : "list the individuals, with their identity and maturity")
    .action(async () => (await (of === "memory" ? actions() : personaActions())).status(all({})));
  group
    .command("list")
    .description("list records, last changed first")
    .argument("[words...]", "only those that have all of these")
    .addOption(new Option("--kind <kind>", "only these").choices(LISTED_KINDS))
    .option("--all", "include those that have ended")
    .action(async (words, options) => (await actions()).list(words, all(options)));
  group
    .command("show <id>")
    .description("show a record's history, sources and evidence")
    .action(async (id) => (await actions()).show(id, all({})));
  const add = group
    .command("add <text...>")
    .description(`remember a fact for ${of === "memory" ? "every session" : "the individual"}`)
    .addOption(new Option("--type <type>", "what it is").choices(["fact", "preference", "episode", "boundary"]))
    .action(async (words, options) => (await actions()).add(words, all(options)));
  if (of === "memory") {
    add.addOption(new Option("--pin", "send it with every call").conflicts("type"));
    add.option("--project", "only for sessions in this folder");
  }
  group
    .command("correct <id> <text...>")
    .description("change a pin's or fact's words, and keep the old ones in its history")
    .action(async (key, words) => (await actions()).edit({ op: "correct", of: key, text: words.join(" ") }, all({})));
  for (const [op, purpose] of ENDINGS.filter(([name]) => of === "memory" || name !== "unpin")) {
    group
      .command(`${op} <id>`)
      .description(purpose)
      .action(async (key) => (await actions()).edit({ op, of: key }, all({})));
  }
  group
    .command("remove <id...>")
    .description("take records' words out of all of Plimsoll's files, for good")
    .option("--apply", APPLY)
    .action(async (ids, options) => (await actions()).remove(ids, all(options)));
  group
    .command("export <file>")
    .description(`write ${of === "memory" ? "all records and the individual" : "the individual"} to a new file`)
    .action(async (file) => (await actions()).exportTo(file, all({})));
  group
    .command("import <file>")
    .description("add what an export has and this machine lacks")
    .option("--apply", APPLY)
    .action(async (file, options) => (await actions()).importFrom(file, all(options)));
  group
    .command("migrate")
    .description("copy a Whale Soul V1 root into the individual's memory")
    .argument("[source]", "the V1 root (default: Whale Soul's own default)")
    .option("--apply", APPLY)
    .option("--snapshot <hash>", "what the preview printed")
    .action(async (source, options) => (await personaActions()).migrate(source, all(options)));
}
