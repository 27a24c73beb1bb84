import picomatch from "picomatch";
import type { ToolCallBlock } from "../history/message.ts";
import { quote } from "../history/quote.ts";
import { projectFolder, resolvePath } from "../working-set/file-event.ts";
import { parseScript } from "../working-set/shell-script.ts";
import { highest, type Level } from "./levels.ts";
import { findAsShown } from "./reading.ts";
import type { Span } from "./spans.ts";
import { stringsIn } from "./strings.ts";

/** What a session's paths are resolved against. */
export interface Folders {
  workingDirectory: string;
  home: string;
}

/** What a call names: the highest level of its paths, and the folders that paths in its output may start from. */
export interface Reach {
  level: Level;
  folders: string[];
}

const LONGEST_PATH = 1024;
const MOST_FOLDERS = 12;
const PATH_WORD = /[^\s'"`(),=:;|&<>]+/g;
/** These hold text for a file, not the name of one. */
const FILE_TEXT_ARGUMENTS = new Set(["content", "edits", "oldText", "newText"]);
/** `path:…` or `path-12-…`, as searches of many files print. */
const SEARCH_LINE = /^(?:((?:[A-Za-z]:)?[^:\n]{1,300}):|(\S{1,300}?)-\d+-)/;
/** What opens one file's part of a diff, of `head a b`, or of a message with attached files. */
const FILE_HEADING =
  /^(?:diff --git "?a\/(.{1,300}?)"? "?b\/(.{1,300}?)"?|==> (.{1,300}) <==|<file name="(.{1,300}?)">.*)$/;

/** `privacy.paths`. Paths are judged by their text alone, so a recorded session gives the same result anywhere. */
export class PathRules {
  readonly #rules: { level: Level; glob: string; matches(key: string): boolean }[];
  readonly #project: string;
  readonly #home: string;

  constructor(paths: Readonly<Record<string, Level>>, { workingDirectory, home }: Folders) {
    this.#project = projectFolder(workingDirectory).key;
    this.#home = home;
    this.#rules = Object.entries(paths).map(([written, level]) => {
      const glob = written.replace(/\\/g, "/").replace(/^\.\/|\/$/g, "");
      return { level, glob, matches: this.#matcher(glob) };
    });
  }

  reachOfCall({ arguments: args }: ToolCallBlock): Reach {
    if (this.#rules.length === 0) return { level: "normal", folders: [this.#project] };
    if (typeof args.command === "string") {
      // Some shell tools take the folder to start in as an argument of its own.
      const { command, ...others } = args;
      const moves = stringsIn(Object.values(others)).map((folder) => `(cd ${JSON.stringify(folder)})`);
      return this.reachOfScript([...moves, command].join("\n"));
    }
    const named = Object.entries(args).flatMap(([key, value]) =>
      FILE_TEXT_ARGUMENTS.has(key) ? [] : stringsIn(value),
    );
    const words = named.flatMap((text) => [text, ...(text.match(PATH_WORD) ?? [])]);
    const folders = [
      this.#project,
      ...(typeof args.path === "string" ? [this.#resolve(this.#project, args.path)] : []),
    ];
    return { level: this.#levelOf(words, folders), folders };
  }

  /** `path` starts from the project's folder. */
  levelOfFile(path: string): Level {
    return this.#levelOf([`./${path}`], [this.#project]);
  }

  /** Any word may be a path, even inside an inline program, and may start from any folder that the script enters. */
  reachOfScript(script: string): Reach {
    const folders = [this.#project];
    if (this.#rules.length === 0) return { level: "normal", folders };
    const words: string[] = script.match(PATH_WORD) ?? [];
    for (const command of parseScript(script).flat()) {
      for (const [index, { text }] of command.words.entries()) {
        words.push(text);
        if (!/^(?:cd|pushd|-C)$/.test(command.words[index - 1]?.text ?? "") || text.length > LONGEST_PATH) continue;
        if (folders.length < MOST_FOLDERS) folders.push(this.#resolve(folders.at(-1) ?? "", text));
      }
    }
    return { level: this.#levelOf(words, folders), folders };
  }

  /** The parts of an output that say which restricted file they come from. */
  spansIn(text: string, folders: readonly string[] = [this.#project]): Span[] {
    if (this.#rules.length === 0) return [];
    const readings = /^\s*[{[]/.test(text) ? [text, withJsonAsLines(text)] : [text];
    return readings.flatMap((reading) => findAsShown(reading, (shown) => this.#spansOfLines(shown, folders)));
  }

  #spansOfLines(text: string, folders: readonly string[]): Span[] {
    const spans: Span[] = [];
    const known = new Map<string, Level>();
    const levelOf = (path: string | undefined): Level | undefined => {
      if (path && !known.has(path)) known.set(path, this.#levelOf([path], folders));
      return known.get(path ?? "");
    };
    let section: Level = "normal";
    let match: { path: string; level: Level } | undefined;
    for (const { 0: line, index } of text.matchAll(/[^\r\n]+/g)) {
      const heading = FILE_HEADING.exec(line);
      if (heading) section = highest(heading.slice(1).map(levelOf));
      const [, path, numbered] = SEARCH_LINE.exec(line) ?? [];
      const own = highest(
        [path, numbered, /^(\S{1,300}?)-\d+-/.exec(line)?.[1], /^[^\s-]{1,300}(?=-)/.exec(line)?.[0]].map(levelOf),
      );
      if (path && own !== "normal") match = { path, level: own };
      const level = highest([section, own, match && line.startsWith(`${match.path}-`) ? match.level : undefined]);
      if (line.endsWith("</file>")) section = "normal";
      if (level === "normal") continue;
      const last = spans.at(-1);
      const follows = last?.label.kind === "restricted" && last.label.level === level && index - last.end <= 2;
      if (follows) last.end = index + line.length;
      else spans.push({ start: index, end: index + line.length, label: { kind: "restricted", level, cause: "path" } });
    }
    return spans;
  }

  #levelOf(words: readonly string[], folders: readonly string[]): Level {
    const paths = [...new Set(words)].filter((word) => word !== "" && word.length <= LONGEST_PATH);
    const keys = paths.flatMap((path) => folders.map((folder) => this.#resolve(folder, path)));
    const patterns = keys.filter((key) => /[*?{]/.test(key) && /^(?:[^*?{]*[*?{]){1,4}[^*?{]*$/.test(key));
    return highest(
      this.#rules.map(({ level, glob, matches }) =>
        keys.some(matches) || patterns.some((pattern) => this.#mayExpandTo(pattern, glob, matches)) ? level : undefined,
      ),
    );
  }

  /** Whether the shell may expand a word such as `.env*` or `secrets/{a,b}` to a file that a rule names. */
  #mayExpandTo(pattern: string, glob: string, matches: (key: string) => boolean): boolean {
    if (matches(pattern.replaceAll("*", ""))) return true;
    if (pattern.length > 200 || pattern.includes("..")) return false;
    const example = glob.replace(/^\*\*\//, "").replace(/\*+/g, "x");
    const folder = pattern.slice(0, pattern.lastIndexOf("/"));
    const expands = picomatch(pattern);
    // A bare `*` could be anything. Taking it for a rule such as `*.pem` would withhold most commands' output.
    const isVague = pattern.endsWith("/*") && !glob.includes("/");
    return !isVague && [this.#project, folder].some((from) => expands(this.#resolve(from, example)));
  }

  #resolve(folder: string, path: string): string {
    const text = path.replace(/^@|^file:\/\//, "").replace(/^(?:~|\$HOME|\$\{HOME\})(?=[/\\]|$)/, () => this.#home);
    return resolvePath({ key: folder, spelling: [] }, quote({ id: "", field: "", text })).key;
  }

  /** A glob covers all under what it matches. A relative one matches at any depth, in the project or outside it. */
  #matcher(glob: string): (key: string) => boolean {
    const isAbsolute = /^(?:[/~]|\.\.\/|[A-Za-z]:\/)/.test(glob);
    const whole = isAbsolute ? this.#resolve(this.#project, glob).slice(1) : `**/${glob}`;
    const matches = picomatch([whole, `${whole}/**`], { dot: true, nocase: true, windows: false });
    const inside = `${this.#project}/`;
    return (key) =>
      isAbsolute ? matches(key.slice(1)) : matches(key.slice(`${key}/`.startsWith(inside) ? inside.length : 1));
  }
}

/** A tool may give its lines as JSON strings. This starts a line at each of them, and moves no character. */
function withJsonAsLines(text: string): string {
  return text.replace(/\\.|"/g, (token) => (/^(?:"|\\[nr])$/.test(token) ? "\n".repeat(token.length) : token));
}
