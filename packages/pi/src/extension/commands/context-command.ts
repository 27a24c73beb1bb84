import type { ExtensionAPI, ExtensionContext, RegisteredCommand } from "@earendil-works/pi-coding-agent";
import { printable } from "@plimsoll/engine/text/printable";
import type { LiveSession } from "../live-session.ts";
import type { Invocation, Lines, Subcommand } from "./subcommand.ts";
import { SUBCOMMANDS } from "./subcommands.ts";

const help: Subcommand = {
  summary: "List these commands, or show one's arguments",
  usage: "[COMMAND]",
  whileDisabled: true,
  run: ({ words: [name] }) => (name ? helpOn(name) : overview()),
};

const COMMANDS = Object.values(SUBCOMMANDS).flatMap((group) => Object.entries(group));
const KNOWN: ReadonlyMap<string, Subcommand> = new Map([...COMMANDS, ["help", help]]);

function overview(): Lines {
  const width = Math.max(...COMMANDS.map(([name]) => name.length));
  const groups = Object.entries(SUBCOMMANDS).flatMap(([heading, group]) => [
    heading,
    ...Object.entries(group).map(([name, { summary }]) => `  /context ${name.padEnd(width)}  ${summary}`),
  ]);
  return [...groups, "A command's arguments: /context help COMMAND"];
}

function helpOn(name: string): Lines {
  const { summary, usage } = named(name);
  return [`${summary}.`, `Usage: /context ${name}${usage ? ` ${usage}` : ""}`];
}

function named(name: string): Subcommand {
  const subcommand = KNOWN.get(name);
  if (!subcommand) throw new Error(`There is no /context ${name}. To list the commands: /context help`);
  return subcommand;
}

export function contextCommand(
  pi: ExtensionAPI,
  sessionOf: (context: ExtensionContext) => LiveSession,
): Omit<RegisteredCommand, "name" | "sourceInfo"> {
  return {
    description: "Show or steer what Plimsoll sends to the model",
    getArgumentCompletions: completions,
    async handler(typed, context): Promise<void> {
      const [, name, text = ""] = /^\s*(\S*)\s?(.*)$/s.exec(typed) ?? [];
      const words = text.split(/\s+/).filter(Boolean);
      try {
        present(context, await run(name || "status", { session: sessionOf(context), context, pi, text, words }));
      } catch (error) {
        present(context, [(error as Error).message], "error");
      }
    },
  };
}

function run(name: string, invocation: Invocation): Lines | Promise<Lines> {
  const subcommand = named(name);
  if (!subcommand.usage && invocation.words.length > 0) throw new Error(`/context ${name} takes no arguments.`);
  if (!subcommand.whileDisabled && !invocation.session.settings().enabled) {
    return ["Plimsoll is turned off in its settings. To turn it on: /context config set enabled true"];
  }
  return subcommand.run(invocation);
}

/** A notice is the one output of Pi's that is not stored in the session. In print mode it goes to stderr. */
function present({ ui, hasUI, mode }: ExtensionContext, lines: Lines, level: "info" | "error" = "info"): void {
  const shown = lines.join("\n").split("\n").map(printable);
  if (!hasUI) console.error(shown.join("\n"));
  // Pi dims a notice, which suits a few words and not a report.
  else if (mode === "tui" && level === "info")
    ui.notify(shown.map((line) => ui.theme.fg("text", linked(line))).join("\n"));
  else ui.notify(shown.join("\n"), level);
}

/** The inspector's address is wider than many terminals. As a link it survives being wrapped. */
function linked(line: string): string {
  return /^http:\/\/127\.0\.0\.1:\d+\/\S*$/.test(line) ? `\x1b]8;;${line}\x07${line}\x1b]8;;\x07` : line;
}

/** Pi replaces all that was typed after the command with an item's value. */
function completions(typed: string): { value: string; label: string; description?: string }[] | null {
  const [name = "", ...rest] = typed.trimStart().split(" ");
  const items =
    rest.length === 0
      ? [...KNOWN].map(([value, { summary }]) => ({ value, label: value, description: summary }))
      : (KNOWN.get(name)?.choices ?? []).map((choice) => ({ value: `${name} ${choice}`, label: choice }));
  const matching = items.filter(({ value }) => value.startsWith(typed.trimStart()));
  // With a list open, Enter would accept the word that is already there and not run the command.
  return matching.some(({ value }) => value === typed.trim()) || matching.length === 0 ? null : matching;
}
