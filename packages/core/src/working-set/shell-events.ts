import { type Quote, quote, type Source, splitLines } from "../history/quote.ts";
import { type FileEvent, type FilePath, resolvePath } from "./file-event.ts";
import { type Place, readsOf } from "./shell-reads.ts";
import { type Command, type Pipeline, parseScript, type Word } from "./shell-script.ts";

const SHOWS_FILE_TEXT =
  /^(?:cat|nl|head|tail|sed|awk|bat|e?grep|rg|diff|jq|git (?:-\S+ )*(?:diff|show|blame|grep))(?: |$)/;
const SHOWS_NO_LINES = /^(?:e?grep|rg) (?:-\S+ )*(?:-[a-z]*[clq]|--files)|^sed -i|^git .*--(?:stat|name-)/;
const CHANGES_OPERANDS =
  /^(?:mv|cp|rm|tee|truncate|(?:sed|perl)(?: .*)? -[a-z]*i\S*|git (?:mv|rm|restore|checkout --))(?: |$)/;
const CHANGES_FOLDER =
  /^(?:git (?:checkout (?!-b|--)|switch (?!-c)|reset --hard|stash(?! list| show)|pull|merge|rebase|revert|apply|cherry-pick)|(?:apply_)?patch\b)|(?: --write| --fix| fmt| format| lint:fix)(?: |$)/;
const RUNS_INLINE_PROGRAM = /^(?:python[\d.]*|node|ruby|perl|bun|deno)(?: -[ce]?(?: |$)|$)/;
const FILE_NAME = /[\w./~-]*\w\.[A-Za-z]\w*/g;

/** What a shell command showed of files, and which it may have changed. `output` is undefined if it is not usable. */
export function shellEvents(script: Source, output: Quote | undefined, project: FilePath): FileEvent[] {
  const events: FileEvent[] = [];
  const printing: { pipeline: Pipeline; place: Place }[] = [];
  let place = placeIn(project, script);
  let showsFileText = false;
  for (const pipeline of parseScript(script.text)) {
    const [first] = pipeline;
    if (first?.words[0]?.text === "cd") {
      // After a move to a folder that cannot be known, relative paths must match no known file.
      place = placeIn(place.pathOf(first.words[1]) ?? { key: `/\0${script.id}`, spelling: ["…"] }, script);
      continue;
    }
    for (const command of pipeline) events.push(...changesOf(command, script, place));
    if (pipeline.at(-1)?.output) continue;
    printing.push({ pipeline, place });
    showsFileText ||= first !== undefined && SHOWS_FILE_TEXT.test(lineOf(first)) && !SHOWS_NO_LINES.test(lineOf(first));
  }
  if (!output || !showsFileText) return events;
  const lines = splitLines(output);
  const [only] = printing.length === 1 ? printing : [];
  const reads = only && readsOf(only.pipeline, lines, only.place);
  return [...events, ...(reads ?? [{ kind: "printed", command: quote(script), lines } as const])];
}

function placeIn(folder: FilePath, script: Source): Place {
  return {
    folder,
    pathOf: (word) =>
      word?.start === undefined || word.text.startsWith("-")
        ? undefined
        : resolvePath(folder, quote(script, word.start, word.start + word.text.length)),
  };
}

function lineOf(command: Command): string {
  return command.words.map((word) => word.text.slice(0, 100)).join(" ");
}

function changesOf(command: Command, script: Source, place: Place): FileEvent[] {
  const line = lineOf(command);
  const target = place.pathOf(command.output?.file);
  if (target && line === "cat" && command.document && !command.output?.appends) {
    const lines = splitLines(quote(script, command.document.start, command.document.end));
    return [{ kind: "written", path: target, passage: { start: 1, lines }, whole: true }];
  }
  const changed = [target];
  if (CHANGES_OPERANDS.test(line)) {
    const operands = command.words.slice(line.startsWith("cp ") ? -1 : 1);
    changed.push(...operands.map((word) => place.pathOf(word) ?? folderOfPattern(word, place)));
  } else if (CHANGES_FOLDER.test(line)) changed.push(place.folder);
  else if (RUNS_INLINE_PROGRAM.test(line) && /write|unlink|rename/i.test(script.text)) {
    for (const word of script.text.matchAll(/[^\s'"`(),=]{1,400}/g)) {
      const name = word[0].match(FILE_NAME)?.[0];
      if (name === word[0]) changed.push(place.pathOf({ text: name, start: word.index }));
    }
  }
  return changed.flatMap((path) => (path ? { kind: "changed", path } : []));
}

/** A pattern such as `src/*.ts` may name any file under its folder. */
function folderOfPattern({ text }: Word, { folder }: Place): FilePath | undefined {
  if (!/^[\w./~-]*\*[\w./*-]*$/.test(text)) return undefined;
  const prefix = text.slice(0, text.lastIndexOf("/", text.indexOf("*")) + 1);
  return { key: resolvePath(folder, quote({ id: "", field: "", text: prefix })).key, spelling: [] };
}
