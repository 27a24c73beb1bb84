import type { Exchange } from "../history/branch.ts";
import { replacementsOf } from "../history/edit-arguments.ts";
import type { Message } from "../history/message.ts";
import { type Quote, quote, type Source, sourceOf, splitLines } from "../history/quote.ts";
import { type FileEvent, type FilePath, resolvePath } from "./file-event.ts";
import { shellDoubts, shellEvents } from "./shell-events.ts";

/** The line that a read tool adds when it stops short of the end of the file. */
const READ_FOOTER =
  /\n\n(?:\[(?:Showing lines \d|\d+ more lines)[^\n]*\]|\.\.\. \([^\n]*(?:not shown|truncated)[^\n]*\))$/;
const NOT_FILE_TEXT = /^(?:Read image file |\[Line \d+ is )/;
const UNUSABLE_OUTPUT = /^\(no output\)$|\n\n\[Showing (?:lines|last) [^\n]*\]$/;
/** A command that fails with any other ending was blocked, or stopped part of the way. */
const RAN_TO_ITS_END = /Command exited with code \d+$/;
const USER_COMMAND = /^Ran `(.*?)`\n(?:```\n|\(no output\))/s;
const POWERSHELL_WRITES = /\b(?:(?:Set|Add)-Content|Out-File|(?:Move|Copy|Remove|Rename)-Item|WriteAll)/i;
/** Other extensions' tools, whose arguments we cannot read. Some name no path, as a patch holds its own. */
const WRITING_TOOL = { withPath: /edit|write|patch|replace|insert|append|delete|move|rename/i, without: /edit|patch/i };

/** The files that a command of the user's own may have changed. */
export function eventsOfNote(message: Message, project: FilePath): FileEvent[] {
  if (message.role !== "note" || message.source !== "shell") return [];
  const source = sourceOf(message);
  return shellDoubts({ ...source, text: USER_COMMAND.exec(source.text)?.[1] ?? "" }, project);
}

/** What an exchange with the tools `read`, `write`, `edit` or `bash` tells of the project's files. */
export function eventsOf(exchange: Exchange, project: FilePath): FileEvent[] {
  const { reply, call, block, result } = exchange;
  const argument = (field: string): Source => sourceOf(reply, `${block}${field}`);
  const anyChanged: FileEvent[] = [{ kind: "changed", path: project }];
  if (call.name === "bash" || call.name === "powershell") {
    const script = argument(".command");
    if (call.name === "powershell")
      return POWERSHELL_WRITES.test(script.text) ? anyChanged : shellDoubts(script, project);
    const hasRun = !result.isError || RAN_TO_ITS_END.test(sourceOf(result).text.slice(-100));
    return hasRun ? shellEvents(script, outputOf(exchange), project) : shellDoubts(script, project);
  }
  const spelled = argument("path" in call.arguments ? ".path" : ".file_path");
  if (spelled.text === "") return !result.isError && WRITING_TOOL.without.test(call.name) ? anyChanged : [];

  // Pi drops the @ that a model copies from a user's mention of a file.
  const path = resolvePath(project, quote(spelled, spelled.text.startsWith("@") ? 1 : 0));
  if (result.isError) return call.name === "edit" ? [{ kind: "named", path }] : [];
  if (call.name === "read") return [readEvent(path, sourceOf(result), Number(call.arguments.offset))];
  if (call.name === "write") {
    return [
      { kind: "written", path, passage: { start: 1, lines: splitLines(quote(argument(".content"))) }, whole: true },
    ];
  }
  if (!WRITING_TOOL.withPath.test(call.name)) return [{ kind: "named", path }];
  const edits = (call.name === "edit" ? replacementsOf(call.arguments) : []).map(
    (_, index): FileEvent => ({
      kind: "edited",
      path,
      oldText: quote(argument(`#old${index}`)),
      newText: quote(argument(`#new${index}`)),
    }),
  );
  return edits.length > 0 && replacementsOf(call.arguments).every(({ oldText }) => oldText !== "")
    ? edits
    : [
        { kind: "named", path },
        { kind: "changed", path },
      ];
}

function readEvent(path: FilePath, output: Source, offset: number): FileEvent {
  if (NOT_FILE_TEXT.test(output.text)) return { kind: "named", path };
  const footer = READ_FOOTER.exec(output.text.slice(-400))?.[0] ?? "";
  const start = offset > 1 ? Math.floor(offset) : 1;
  const lines = splitLines(quote(output, 0, output.text.length - footer.length));
  return { kind: "read", path, passage: { start, lines }, whole: start === 1 && footer === "" };
}

function outputOf({ result }: Exchange): Quote | undefined {
  const output = sourceOf(result);
  if (result.isError || output.text === "" || UNUSABLE_OUTPUT.test(output.text.slice(-400))) return undefined;
  return quote(output, 0, output.text.length - (output.text.endsWith("\n") ? 1 : 0));
}
