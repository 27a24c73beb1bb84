import { type Quote, quote, type Source, splitLines, textOfRope } from "../history/quote.ts";
import { type FileEvent, type FilePath, resolvePath } from "./file-event.ts";
import { type Place, readsOf } from "./shell-reads.ts";
import { type Command, type Pipeline, parseScript, type Shell, type Word } from "./shell-script.ts";

const SHOWS_FILE_TEXT =
  /^(?:cat|nl|head|tail|sed|awk|bat|e?grep|rg|diff|jq|git (?:-\S+ )*(?:diff|show|blame|grep))(?: |$)/;
const SHOWS_NO_LINES = /^(?:e?grep|rg) (?:-\S+ )*(?:-[a-z]*[clq]|--files)|^sed -i|^git .*--(?:stat|name-)/;
const CHANGES_OPERANDS = /^(?:mv|cp|rm|tee|truncate|git (?:mv|rm|restore|checkout --))(?: |$)/;
const EDITS_IN_PLACE = /(?:^|^xargs .*?| -exec )(?:g?sed|perl)(?: .*)? (?:-[a-zE\d]*i|--in-place)/s;
/** Words that only say when or how the command after them runs. */
const PRELUDE = /^(?:if|then|elif|else|while|until|do|[{!]|sudo|time|env|\w+=.*)$/s;
/** What a reading command prints when it fails. In a pipeline its exit code is lost. */
const COMPLAINT = /^(?:cat|nl|head|tail|sed|e?grep|rg): .*(?:No such file|Is a directory|Permission denied)/;
const CHANGES_FOLDER =
  /^(?:git (?:-C \S+ )?(?:checkout (?!-b|--)|switch (?!-c)|reset --hard|stash(?! list| show)|pull|merge|rebase|revert|apply|cherry-pick)|git -C \S+ (?:restore|checkout --)|(?:apply_)?patch\b|black |rustfmt )|(?:fmt|prettier) -w |(?: --write| --fix| fmt| format| lint:fix)(?: |$)/;
const RUNS_INLINE_PROGRAM = /^(?:python[\d.]*|node|ruby|perl|bun|deno)(?: -[ce]?(?: |$)|$)/;
const FILE_NAME = /[\w./~-]*\w\.[A-Za-z]\w*/g;

/** A script with more is not followed, and may have changed any file. A here-document's lines do not count. */
const MOST_COMMANDS = 1000;
/** Each is checked against the whole script. */
const MOST_INLINE_PROGRAMS = 50;

/** What a shell command showed of files, and which it may have changed. `output` is undefined if it is not usable. */
export function shellEvents(script: Source, output: Quote | undefined, project: FilePath): FileEvent[] {
  const pipelines = parseScript(script.text).map((commands) => commands.map(withoutPrelude));
  if (isTooLong(pipelines.flat())) return [{ kind: "changed", path: project }];
  const events: FileEvent[] = [];
  const printing: { pipeline: Pipeline; place: Place; eventsBefore: number }[] = [];
  const folders = new Map<Shell, FilePath>();
  let showsFileText = false;
  for (const pipeline of pipelines) {
    const [first] = pipeline;
    const place = placeIn(folderOf(first?.shell, folders, project), script);
    if (first && /^(?:cd|pushd|popd)$/.test(first.words[0]?.text ?? "")) {
      // After a move to a folder that cannot be known, relative paths must match no known file.
      folders.set(first.shell, place.pathOf(first.words[1]) ?? { key: `/\0${script.id}`, spelling: ["…"] });
      continue;
    }
    for (const command of pipeline) events.push(...changesOf(command, script, place));
    if (pipeline.at(-1)?.output) continue;
    printing.push({ pipeline, place, eventsBefore: events.length });
    showsFileText ||= first !== undefined && SHOWS_FILE_TEXT.test(lineOf(first)) && !SHOWS_NO_LINES.test(lineOf(first));
  }
  if (!output || !showsFileText) return events;
  const lines = splitLines(output);
  const [only] = printing.length === 1 ? printing : [];
  const reads = only && !COMPLAINT.test(textOfRope(lines.slice(0, 1))) && readsOf(only.pipeline, lines, only.place);
  return reads
    ? events.toSpliced(only.eventsBefore, 0, ...reads)
    : [...events, { kind: "printed", command: quote(script), lines }];
}

/** Only the doubt that a command casts on files: for one that may not have run, or that was not the model's. */
export function shellDoubts(script: Source, project: FilePath): FileEvent[] {
  return shellEvents(script, undefined, project).flatMap((event) =>
    "path" in event ? { kind: "changed", path: event.path } : [],
  );
}

/** A subshell starts in its parent's folder. That is noted, so that deep nesting is climbed only once. */
function folderOf(shell: Shell | undefined, folders: Map<Shell, FilePath>, project: FilePath): FilePath {
  const unknown: Shell[] = [];
  let outer = shell;
  for (; outer && !folders.has(outer); outer = outer.parent) unknown.push(outer);
  const folder = (outer && folders.get(outer)) ?? project;
  for (const each of unknown) folders.set(each, folder);
  return folder;
}

function isTooLong(commands: Command[]): boolean {
  const isInline = (command: Command): boolean => RUNS_INLINE_PROGRAM.test(lineOf(command));
  return commands.length > MOST_COMMANDS || commands.filter(isInline).length > MOST_INLINE_PROGRAMS;
}

function withoutPrelude(command: Command): Command {
  const start = command.words.findIndex((word) => !PRELUDE.test(word.text));
  return start > 0 ? { ...command, words: command.words.slice(start) } : command;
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

/** Bounded, so that no pattern takes long over it. */
function lineOf(command: Command): string {
  return command.words
    .slice(0, 200)
    .map((word) => word.text.slice(0, 100))
    .join(" ");
}

function changesOf(command: Command, script: Source, place: Place): FileEvent[] {
  const line = lineOf(command);
  const target = place.pathOf(command.output?.file);
  if (target && line === "cat" && command.document && !command.output?.appends) {
    const lines = splitLines(quote(script, command.document.start, command.document.end));
    return [{ kind: "written", path: target, passage: { start: 1, lines }, whole: true }];
  }
  const changed = [target];
  const pathOf = (word: Word): FilePath | undefined => place.pathOf(word) ?? folderOfPattern(word, place);
  if (EDITS_IN_PLACE.test(line)) {
    // Files that a loop, `find` or `xargs` supplies may be any.
    const isNamed = !/^(?:xargs|find) /.test(line) && command.words.slice(-1).some(pathOf);
    changed.push(...(isNamed ? command.words.slice(1).map(pathOf) : [place.folder]));
  } else if (CHANGES_OPERANDS.test(line)) {
    changed.push(...command.words.slice(line.startsWith("cp ") ? -1 : 1).map(pathOf));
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
