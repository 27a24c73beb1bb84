import type { Exchange } from "../history/branch.ts";
import { replacementsOf } from "../history/edit-arguments.ts";
import { type Quote, quote, type Source, sourceOf, splitLines } from "../history/quote.ts";
import { type FileEvent, type FilePath, resolvePath } from "./file-event.ts";
import { shellEvents } from "./shell-events.ts";

/** The line that a read tool adds when it stops short of the end of the file. */
const READ_FOOTER =
  /\n\n(?:\[(?:Showing lines \d|\d+ more lines)[^\n]*\]|\.\.\. \([^\n]*(?:not shown|truncated)[^\n]*\))$/;
const NOT_FILE_TEXT = /^(?:Read image file |\[Line \d+ is )/;
const UNUSABLE_OUTPUT = /^\(no output\)$|\n\n\[Showing (?:lines|last) [^\n]*\]$/;

/** What an exchange with the tools `read`, `write`, `edit` or `bash` tells of the project's files. */
export function eventsOf(exchange: Exchange, project: FilePath): FileEvent[] {
  const { reply, call, block, result } = exchange;
  const argument = (field: string): Source => sourceOf(reply, `${block}${field}`);
  if (call.name === "bash") return shellEvents(argument(".command"), outputOf(exchange), project);
  if (typeof call.arguments.path !== "string" || call.arguments.path === "") return [];

  const path = resolvePath(project, quote(argument(".path")));
  if (result.isError) return call.name === "edit" ? [{ kind: "named", path }] : [];
  if (call.name === "read") return [readEvent(path, sourceOf(result), Number(call.arguments.offset))];
  if (call.name === "write") {
    return [
      { kind: "written", path, passage: { start: 1, lines: splitLines(quote(argument(".content"))) }, whole: true },
    ];
  }
  if (call.name !== "edit") return [{ kind: "named", path }];
  const edits = replacementsOf(call.arguments).map(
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
