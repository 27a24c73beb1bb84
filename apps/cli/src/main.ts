/** The `plimsoll` command. Each action imports its own file, so that a command loads only what it needs. */

import { readFileSync } from "node:fs";
import { printable } from "@plimsoll/engine/text/printable";
import { REPORT_FORMATS } from "@plimsoll/inspector/report/formats";
import { Command, InvalidArgumentError, Option } from "commander";
import { installation } from "./installation.ts";
import { addMemoryCommands } from "./memory-commands.ts";

function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`It must be a whole number, ${range}.`);
  };
}

/** Commander hands any unknown word to the default command, which would complain of its number of arguments. */
function refuseUnknownCommand(group: Command, chosen: Command): void {
  const [word, next] = group.args;
  if (word === undefined || word === chosen.name() || word.startsWith("-")) return;
  // `plimsoll PATH` is `plimsoll open PATH`.
  if (chosen.registeredArguments.length > 0 && (next === undefined || next.startsWith("-"))) return;
  const names = group.commands.map((command) => command.name()).join(", ");
  group.error(printable(`error: unknown command '${word}'. The commands are ${names}.`));
}

const { version, description } = JSON.parse(readFileSync(installation.packageFile, "utf8"));
const program = new Command("plimsoll")
  .description(description)
  .version(version)
  .option("--json", "print the result as JSON")
  .configureHelp({ showGlobalOptions: true })
  .hook("preAction", (root, command) => void command.setOptionValue("json", root.opts().json));

program
  .command("open", { isDefault: true })
  .description("open the inspector: the desktop app if there is one, else in a browser (the default command)")
  .argument("[path]", "a session file, a folder of them, or the start of a session's id")
  .option("--browser", "serve it on loopback even if there is a desktop app")
  .option("--no-open", "serve it and print the address, without starting a browser")
  .option("--port <n>", "serve it on this port (default: any free one)", wholeNumber(0, 65535))
  .option("--until-input-ends", "stop serving when standard input closes")
  .action(async (path, options) => (await import("./commands/open.ts")).open(path, options));

program
  .command("sessions")
  .description("list sessions, newest first")
  .action(async (options) => (await import("./commands/sessions.ts")).sessions(options));

program
  .command("inspect")
  .description("show a session's calls, or what one of them contained")
  .argument("<session>", "a path, or the start of an id")
  .option("--call <n>", "list this call's items; calls count from 1 in file order", wholeNumber(1))
  .action(async (session, options) => (await import("./commands/inspect.ts")).inspect(session, options));

program
  .command("replay")
  .description("plan a recorded session again, and compare its input cost with and without Plimsoll")
  .argument("<session>", "a path, or the start of an id")
  .option("--model <provider/id>", "send every call to this model, not the recorded ones")
  .option("--set <key=value>", "try a setting; repeat for more", (text, all: string[] = []) => [...all, text])
  .option("--cache-never-expires", "ignore the recorded pauses")
  .action(async (session, options) => (await import("./commands/replay.ts")).replay(session, options));

program
  .command("report")
  .description("report on the quality and cost of sessions' contexts; it holds no message text and no paths")
  .argument("[session...]", "paths, or the starts of ids (default: all)")
  .addOption(new Option("--format <format>", "the format, else the file's extension, else md").choices(REPORT_FORMATS))
  .option("--out <file>", "write it here, not to stdout")
  .option("--titles", "include session titles, which may quote a first request")
  .action(async (names, options) => (await import("./commands/report.ts")).report(names, options));

program
  .command("search")
  .description("search the text of all sessions, tool calls and output included")
  .argument("<query...>", "any text, in quotes if it has a word that starts with a dash")
  .allowUnknownOption()
  .option("--session <session>", "search only this one: a path, or the start of an id")
  .option("--limit <n>", "the most hits to show", wholeNumber(1), 20)
  .action(async (words: string[], options, command: Command) => {
    // One word is the query, whatever it starts with. Among several, it is more likely a mistyped option.
    const option = words.length > 1 && !process.argv.includes("--") && words.find((word) => /^--?[a-z]/i.test(word));
    if (option) command.error(printable(`error: unknown option '${option}'. To search for it, quote the whole query.`));
    await (await import("./commands/search.ts")).search(words, options);
  });

const config = program
  .command("config")
  .description("show or change the settings")
  .option("--project", "change this folder's .pi/plimsoll.json, not the global file");
config
  .command("list", { isDefault: true })
  .description("list the settings in force in this folder, with their sources and defaults")
  .action(async () => (await import("./commands/config.ts")).list(config.optsWithGlobals()));
config
  .command("get <key>")
  .description("print the value in force in this folder")
  .action(async (key) => (await import("./commands/config.ts")).get(key, config.optsWithGlobals()));
config
  .command("set <key> <value>")
  .description("save a value; a list is its items with commas between, and a map is JSON")
  .action(async (key, value) => (await import("./commands/config.ts")).set(key, value, config.optsWithGlobals()));
config
  .command("unset <key>")
  .description("remove a key from the file")
  .action(async (key) => (await import("./commands/config.ts")).unset(key, config.optsWithGlobals()));
config
  .command("path")
  .description("print where the file is")
  .action(async () => (await import("./commands/config.ts")).path(config.optsWithGlobals()));
config
  .command("schema")
  .description("print the file's JSON Schema")
  .action(async () => (await import("./commands/config.ts")).schema());

addMemoryCommands(program);

const ranking = program.command("ranking").description("learn an order for what folds keep and retrieval returns");
ranking
  .command("status", { isDefault: true })
  .description("show the mode, the models and the last trial")
  .action(async (options) => (await import("./commands/ranking.ts")).status(options));
ranking
  .command("train")
  .description("train a model on what recorded sessions went on to use")
  .argument("[session...]", "paths, or starts of ids (default: recent long sessions, less a third for promotion)")
  .action(async (sessions, options) => (await import("./commands/ranking.ts")).train(sessions, options));
ranking
  .command("promote")
  .description("try the trained model on other sessions, and promote it if it does better")
  .argument("[session...]", "paths, or starts of ids (default: recent long sessions that it was not trained on)")
  .action(async (sessions, options) => (await import("./commands/ranking.ts")).promote(sessions, options));

program
  .command("install")
  .description("register this copy of Plimsoll with Pi")
  .action(async (options) => (await import("./commands/install.ts")).install(options));

program
  .command("uninstall")
  .description("remove Plimsoll from Pi's settings; sessions and stored data stay")
  .action(async (options) => (await import("./commands/install.ts")).uninstall(options));

program
  .command("rebuild")
  .description("delete the index and build it again from the session files")
  .action(async (options) => (await import("./commands/rebuild.ts")).rebuild(options));

program
  .command("doctor")
  .description("check the installation, the settings, the index and the session files")
  .option("--conformance", "check the adapters against their contract instead")
  .action(async (options) =>
    options.conformance
      ? (await import("./commands/conformance.ts")).conformance(options)
      : (await import("./commands/doctor.ts")).doctor(options),
  );

for (const group of [program, ...program.commands]) group.hook("preSubcommand", refuseUnknownCommand);

// A reader such as `head` may close the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

program.parseAsync().catch((error: Error) => {
  console.error(`plimsoll: ${error.message.split("\n").map(printable).join("\n")}`);
  process.exitCode = 1;
});
