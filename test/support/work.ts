// Seeded sessions of make-believe work on a small project. The tools' results are true to the files as they change.
import type { Message } from "@plimsoll/core/history/message";

export interface Call {
  name: string;
  arguments: Record<string, unknown>;
  result: string;
  isError?: boolean;
}

/** What the user or the model does next. A step with no calls ends a turn. */
export type Move = { user: string } | { text: string; calls: Call[] };

export interface WorkOptions {
  seed: number;
  steps: number;
  /** The chance that a step ends the turn. Zero gives one prompt and a long run of tool calls. */
  chat?: number;
  /** The chance of a command that prints a very long log. */
  floods?: number;
  /** The chance of a `sed -i`, which changes a file without showing how. */
  scripts?: number;
}

export function seeded(seed: number) {
  let state = (Math.imul(seed, 2654435761) ^ 0x9e3779b9) >>> 0 || 1;
  const next = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) / 2 ** 32;
  };
  const below = (limit: number) => Math.floor(next() * limit);
  return { next, below, pick: <Item>(items: readonly Item[]) => items[below(items.length)] as Item };
}

const WORDS = "cart total price order stock basket ledger refund coupon invoice tax parcel".split(" ");

export class Project {
  readonly files = new Map<string, string>();
  readonly random: ReturnType<typeof seeded>;
  #serial = 0;

  constructor(seed: number) {
    this.random = seeded(seed);
    for (const word of WORDS) {
      const functions = Array.from({ length: 5 + this.random.below(40) }, () => this.declaration());
      this.files.set(`src/${word}-module.ts`, `${functions.join("\n\n")}\n`);
    }
  }

  statement = () =>
    `  const ${this.random.pick(WORDS)}${++this.#serial} = await load("${this.random.pick(WORDS)}", input);`;

  declaration() {
    const body = Array.from({ length: 2 + this.random.below(6) }, this.statement);
    return [`export async function step${++this.#serial}(input: Input) {`, ...body, "  return undefined;", "}"].join(
      "\n",
    );
  }

  lines = (path: string) => (this.files.get(path) ?? "").split("\n");

  /** One of the ways in which models look at a file. */
  look(path: string): Call {
    const { below, pick } = this.random;
    const lines = this.lines(path);
    const [from, count] = [below(lines.length - 1), 10 + below(70)];
    const shown = lines.slice(0, -1).slice(from, from + count);
    const bash = (command: string, output: string[]) => ({
      name: "bash",
      arguments: { command },
      result: `${output.join("\n")}\n`,
    });
    const rest = lines.length - from - count;
    const footer = rest > 0 ? `\n\n[${rest} more lines in file. Use offset=${from + count + 1} to continue.]` : "";
    const match = Math.max(
      0,
      lines.findLastIndex((line, index) => index <= from && line.startsWith("export")),
    );
    const name = /step\d+\(/.exec(lines[match] ?? "")?.[0];
    const around = lines.slice(0, -1).slice(match, match + 9);
    const mark = (index: number) => (index === 0 ? ":" : "-");
    return pick<() => Call>([
      () => ({ name: "read", arguments: { path }, result: lines.join("\n") }),
      () => ({
        name: "read",
        arguments: { path, offset: from + 1, limit: count },
        result: lines.slice(from, from + count).join("\n") + footer,
      }),
      () => bash(`sed -n '${from + 1},${from + count}p' ${path}`, shown),
      () =>
        bash(
          `cd src && nl -ba ${path.slice(4)} | sed -n '${from + 1},${from + count}p'`,
          shown.map((line, index) => `${String(from + index + 1).padStart(6)}\t${line}`),
        ),
      () => bash(`grep -A 8 '${name}' ${path}`, around),
      () =>
        bash(
          `rg -n -F -A 8 '${name}' src`,
          around.map((line, index) => `${path}${mark(index)}${match + index + 1}${mark(index)}${line}`),
        ),
      () => bash(`tail -n 12 ./${path}`, lines.slice(-13, -1)),
    ])();
  }

  /** Replaces some statements, starting or ending inside a line at times, in either form of Pi's edit tool. */
  edit(path: string): Call {
    const { below, next } = this.random;
    const lines = this.lines(path);
    const starts = lines.flatMap((line, index) => (line.startsWith("  const") ? index : []));
    const at = starts[below(starts.length)] ?? 0;
    const whole = lines.slice(at, at + 1 + below(4)).join("\n");
    const oldText = next() < 0.3 ? whole.slice(2, -1) : whole;
    const added = Array.from({ length: below(3) }, () => `\n${this.statement()}`).join("");
    const newText = oldText.replace(/, input\)/, `, input, ${++this.#serial})`).replace(/;$/m, `; // checked${added}`);
    this.files.set(
      path,
      lines.join("\n").replace(oldText, () => newText),
    );
    const edit = { oldText, newText };
    return {
      name: "edit",
      arguments: next() < 0.5 ? { path, ...edit } : { path, edits: [edit] },
      result: `Successfully replaced 1 block(s) in ${path}.`,
    };
  }

  script(path: string): Call {
    const line = `// revision ${++this.#serial}`;
    this.files.set(path, `${line}\n${this.files.get(path)}`);
    return { name: "bash", arguments: { command: `sed -i '1i ${line}' ${path}` }, result: "(no output)" };
  }

  test(lines: number): Call {
    const isError = this.random.next() < 0.3;
    const log = Array.from(
      { length: lines },
      (_, index) => `ok ${index} - the ${this.random.pick(WORDS)} adds up in run ${this.#serial}`,
    );
    const ending = isError ? ["not ok - the total is wrong", "", "Command exited with code 1"] : [];
    return { name: "bash", arguments: { command: "npm test" }, result: [...log, ...ending].join("\n"), isError };
  }
}

/** The project's files are as the moves so far have left them. */
export function* movesOf(project: Project, { steps, chat = 0, floods = 0, scripts = 0 }: WorkOptions): Generator<Move> {
  const { next, below, pick } = project.random;
  const paths = [...project.files.keys()];
  let focus = pick(paths);
  yield { user: "Never touch the public API. Make the totals add up in every module." };
  for (let step = 1; step <= steps; step++) {
    if (step === steps || next() < chat) {
      yield { text: `Finished part ${step}: the ${pick(WORDS)} is right now.`, calls: [] };
      if (step < steps) yield { user: `Request ${step}: now check how the ${pick(WORDS)} is rounded.` };
      continue;
    }
    if (next() < 0.15) focus = pick(paths);
    const call = () => {
      if (next() < floods) return project.test(400 + below(3000));
      if (next() < scripts) return project.script(focus);
      const roll = next();
      return roll < 0.45 ? project.look(focus) : roll < 0.75 ? project.edit(focus) : project.test(10 + below(80));
    };
    yield {
      text: next() < 0.4 ? `Step ${step} comes next.` : "",
      calls: Array.from({ length: next() < 0.2 ? 3 : 1 }, call),
    };
  }
}

const NO_USAGE = {
  input: 0,
  output: 0,
  cacheRead: 0,
  cacheWrite: 0,
  cost: { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 },
};

/** A move as the engine's messages, numbered on from `count`. */
export function messagesOf(move: Move, count: number): Message[] {
  const place = (offset: number) => ({ id: `m${count + offset}`, time: (count + offset) * 1000 });
  const text = (value: string) => [{ type: "text" as const, text: value }];
  if ("user" in move) return [{ ...place(1), role: "user", content: text(move.user) }];
  const calls = move.calls.map(({ name, arguments: values }, index) => ({
    type: "toolCall" as const,
    id: `c${count}_${index}`,
    name,
    arguments: values,
  }));
  const content = [...(move.text ? text(move.text) : []), ...calls];
  return [
    { ...place(1), role: "assistant", content, model: "mock/model", usage: NO_USAGE, outcome: "complete" },
    ...move.calls.map(
      ({ name, result, isError = false }, index): Message => ({
        ...place(index + 2),
        role: "toolResult",
        toolCallId: `c${count}_${index}`,
        toolName: name,
        isError,
        content: text(result),
      }),
    ),
  ];
}

export function historyOf(moves: Iterable<Move>): Message[] {
  const messages: Message[] = [];
  for (const move of moves) messages.push(...messagesOf(move, messages.length));
  return messages;
}

export const workOf = (options: WorkOptions) => [...movesOf(new Project(options.seed), options)];
