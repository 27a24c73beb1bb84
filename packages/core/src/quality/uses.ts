/** The rules that say what a reply used. Whether it had been seen before is for `Hindsight` to find. */

import { argumentValues } from "../history/argument-values.ts";
import { replacementsOf } from "../history/edit-arguments.ts";
import { type Message, type ToolCallBlock, type ToolResultMessage, textOf, toolCallsOf } from "../history/message.ts";

export type EvidenceKind =
  /** The lines that an edit replaces. */
  | "edit"
  | "path"
  | "command"
  /** The names in a reply that read as code. */
  | "identifier"
  /** Lines of a file that it read again. */
  | "reread";

export interface Use {
  kind: EvidenceKind;
  /** The file that it is about, if any. */
  path: string | null;
  strings: string[];
}

const SHORTEST_COMMAND = 8;
/** A shorter line, such as a closing brace, says nothing of where it came from. */
export const DISTINCTIVE_LINE = 24;
const REREAD_SAMPLES = 8;
/** Each is searched for in earlier text, so a reply that is one huge list would take quadratic time. */
const MOST_STRINGS = 1000;

const LONG_WORD = /\b[A-Za-z_]\w{5,79}\b/g;
const READS_AS_CODE = /[a-z][A-Z]|[A-Za-z\d]_[A-Za-z\d]/;

/** What a model can read of a message. Thinking is left out, as only the model that wrote it is ever sent it. */
export function legibleText(message: Message): string {
  const text = textOf(message);
  if (message.role === "system") return [text, ...Object.values(message.sections)].join("\n");
  if (message.role !== "assistant") return text;
  const values = toolCallsOf(message).flatMap((call) => argumentValues(call.arguments).map(([, value]) => value));
  return [text, ...values].join("\n");
}

/** `text` is the reply's legible text, and `results` are those that answered it. */
export function usesOf(reply: Message, text: string, results: readonly ToolResultMessage[]): Use[] {
  const names = [...new Set(text.match(LONG_WORD))].filter((word) => READS_AS_CODE.test(word));
  const uses: Use[] = [
    ...toolCallsOf(reply).flatMap((call) =>
      usesOfCall(
        call,
        results.find(({ toolCallId }) => toolCallId === call.id),
      ),
    ),
    { kind: "identifier", path: null, strings: names },
  ];
  return uses.map((use) => ({ ...use, strings: use.strings.slice(0, MOST_STRINGS) }));
}

function usesOfCall({ name, arguments: values }: ToolCallBlock, result: ToolResultMessage | undefined): Use[] {
  const path = typeof values.path === "string" && values.path.trim() ? values.path : null;
  const replaced = replacementsOf(values).flatMap(({ oldText }) => oldText.split(/\r?\n/));
  const read = name === "read" && result && !result.isError ? textOf(result) : "";
  return [
    { kind: "edit", path, strings: [...new Set(replaced.filter((line) => line.trim()))] },
    { kind: "path", path, strings: path ? [path] : [] },
    { kind: "command", path: null, strings: typeof values.command === "string" ? commandsIn(values.command) : [] },
    { kind: "reread", path, strings: sampleOfLines(read) },
  ];
}

/** What follows `<<` is a document, not commands. */
function commandsIn(script: string): string[] {
  const [commands = ""] = script.split("<<", 1);
  const each = commands.split(/&&|\|\||[;\n]/).map((command) => command.trim());
  return [...new Set(each.filter((command) => command.length >= SHORTEST_COMMAND))];
}

function sampleOfLines(text: string): string[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim().length >= DISTINCTIVE_LINE);
  const count = Math.min(lines.length, REREAD_SAMPLES);
  return Array.from({ length: count }, (_, index) => lines[Math.floor(((index + 0.5) * lines.length) / count)] ?? "");
}
