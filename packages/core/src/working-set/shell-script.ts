/** Enough of the shell's grammar to tell which files a command showed or changed. It keeps offsets, for quoting. */

export interface Word {
  /** Without its quotes. */
  text: string;
  /** Where `text` stands in the script. Undefined if the shell expands it or it is spelled in several parts. */
  start?: number;
}

/** Parentheses start one, and a change of folder ends with it. */
export interface Shell {
  parent?: Shell;
}

export interface Command {
  words: Word[];
  shell: Shell;
  /** The file that its output goes to. */
  output?: { file: Word; appends: boolean };
  /** The body of its here-document, as `[start, end)`, if the shell passes it on unchanged. */
  document?: { start: number; end: number };
}

export type Pipeline = Command[];

const TOKEN =
  /[ \t]+|\\\n|#[^\n]*|(?<operator>&&|\|\||\d?>&\d|&>>?|\d?>>?|<<<|<<-?|[;|&\n()<])|(?<word>(?:[^\s;|&()<>'"\\]+|\\[^\n]|'[^']*'|"[^"\\]*(?:\\.[^"\\]*)*")+)|./gsy;

export function parseScript(script: string): Pipeline[] {
  const pipelines: Pipeline[] = [];
  let shell: Shell = {};
  let command: Command = { words: [], shell };
  let pipeline: Pipeline = [command];
  let redirect: string | undefined;
  let documents: { command: Command; marker: string; quoted: boolean }[] = [];
  const token = new RegExp(TOKEN);
  for (let match = token.exec(script); match; match = token.exec(script)) {
    const { operator, word: raw } = match.groups ?? {};
    if (raw !== undefined) {
      const word = wordOf(raw, match.index);
      if (redirect === undefined) command.words.push(word);
      else if (/^<<-?$/.test(redirect)) documents.push({ command, marker: word.text, quoted: raw !== word.text });
      else if (/^[1&]?>/.test(redirect)) command.output = { file: word, appends: redirect.endsWith(">>") };
      redirect = undefined;
    } else if (operator !== undefined && /[<>]/.test(operator)) {
      redirect = operator.includes(">&") ? undefined : operator;
    } else if (operator !== undefined) {
      if (operator === "(") shell = { parent: shell };
      if (operator === ")") shell = shell.parent ?? shell;
      command = { words: [], shell };
      if (operator === "|") pipeline.push(command);
      else {
        pipelines.push(pipeline);
        pipeline = [command];
      }
      if (operator !== "\n") continue;
      for (const document of documents) token.lastIndex = readDocument(script, token.lastIndex, document);
      documents = [];
    }
  }
  return [...pipelines, pipeline].filter((commands) => commands.some(({ words }) => words.length > 0));
}

function wordOf(raw: string, start: number): Word {
  if (/^(?:'[^']*'|"[^"\\$`]*")$/.test(raw)) return { text: raw.slice(1, -1), start: start + 1 };
  return /['"\\$`*?{]/.test(raw) ? { text: raw.replace(/['"\\]/g, "") } : { text: raw, start };
}

/** Returns where the script goes on. */
function readDocument(
  script: string,
  start: number,
  { command, marker, quoted }: { command: Command; marker: string; quoted: boolean },
): number {
  for (let from = start; from < script.length; ) {
    const feed = script.indexOf("\n", from);
    const to = feed < 0 ? script.length : feed;
    if (script.slice(from, to).trim() === marker) {
      if (quoted || !/[$`\\]/.test(script.slice(start, from))) command.document = { start, end: from };
      return to;
    }
    from = to + 1;
  }
  return script.length;
}
