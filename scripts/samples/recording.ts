import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Pi, startPi } from "../../test/support/pi.ts";
import { cleanEnvironment, writeFiles } from "../../test/support/pi-home.ts";
import type { Reply } from "../../test/support/provider.ts";
import { countTokens } from "../../test/support/provider-usage.ts";
import { fromRoot } from "../bootstrap/project.js";
import { statementCsv } from "./statement.ts";
import { DATA, repliesFor, type Task } from "./task.ts";

const SECOND = 1000;
/** The tests' tokenizer is thriftier with code and numbers than real ones are. */
const DENSITY = 1.4;

/** Real Pi at work on the sample project. What it writes is then moved to a made-up home folder and clock. */
export class Recording {
  readonly pi: Pi;
  private readonly done: Task[] = [];
  /** Milliseconds of idleness after an entry, by its id. */
  private readonly pauses = new Map<string, number>();

  private constructor(pi: Pi) {
    this.pi = pi;
  }

  static async start(model: string): Promise<Recording> {
    const recording: Recording = new Recording(
      await startPi({
        model,
        args: ["--thinking", "medium"],
        // Pi's own catalogue then supplies windows and prices, and only the address is ours.
        providers: {
          anthropic: { api: "anthropic-messages", models: [] },
          openai: { api: "openai-responses", models: [] },
        },
        settings: { retry: { enabled: true, baseDelayMs: 1 }, compaction: { enabled: false } },
        countTokens: (text) => Math.round(countTokens(recording.rehome(text)) * DENSITY),
        respond: () => recording.summary(),
      }),
    );
    const { cwd, home, agentDir } = recording.pi;
    cpSync(join(import.meta.dirname, "tally"), cwd, { recursive: true });
    writeFiles(cwd, {
      [DATA]: statementCsv(),
      "package.json": { name: "tally", type: "module" },
      ".gitignore": "*.png\n",
    });
    writeFiles(home, { ".gitconfig": "[user]\nname = sample\nemail = sample@example.invalid\n" });
    const env = cleanEnvironment(home, agentDir);
    execFileSync("sh", ["-c", "git init -qb main && git add -A && git commit -qm Start"], { cwd, env });
    return recording;
  }

  async say(request: string, ...replies: Reply[]): Promise<void> {
    this.pi.provider.script(...replies);
    await this.pi.prompt(request);
  }

  /** Fails unless the edits applied and the project's tests pass, so that the model's words stay true. */
  async work(task: Task, ...firstReplies: Reply[]): Promise<void> {
    const before = this.pi.events.length;
    await this.say(task.request, ...firstReplies, ...repliesFor(task, this.done.length));
    const failures = this.pi.events
      .slice(before)
      .filter((event) => event.type === "tool_execution_end" && event.isError);
    if (failures.length !== (task.misstep ? 2 : 1)) {
      throw new Error(`"${task.title}" did not go as scripted: ${JSON.stringify(failures, null, 2)}`);
    }
    this.done.push(task);
  }

  async leaf(): Promise<string> {
    return (await this.pi.send({ type: "get_entries" })).leafId ?? "";
  }

  async idle(minutes: number): Promise<void> {
    this.pauses.set(await this.leaf(), minutes * 60 * SECOND);
    this.pi.provider.expireCache();
  }

  /** The current session's text, as if begun at `start`. Entries that a fork copied keep the times in `times`. */
  async transcript(start: string, times = new Map<string, number>()): Promise<string> {
    const lines = this.rehome(readFileSync(await this.pi.sessionFile(), "utf8"))
      .trimEnd()
      .split("\n");
    let now = Date.parse(start);
    const entries = lines.map((line) => {
      const entry = JSON.parse(line);
      const { message } = entry;
      const copied = times.get(entry.id);
      const duration = message?.role === "user" ? 35 * SECOND : durationOf(message?.usage ?? entry.usage);
      if (!copied) now += duration;
      const time = copied ?? now;
      times.set(entry.id, time);
      entry.timestamp = new Date(time).toISOString();
      // Pi stamps a reply when it is asked for, and its entry when it is complete.
      if (message) message.timestamp = message.role === "assistant" ? time - duration : time;
      if (message?.role === "assistant") message.durationMs = duration;
      if (entry.systemMessage) entry.systemMessage.timestamp = time;
      if (!copied) now += this.pauses.get(entry.id) ?? 0;
      return entry;
    });
    return entries.map((entry) => `${JSON.stringify(entry)}\n`).join("");
  }

  private rehome(text: string): string {
    const { cwd, home, agentDir } = this.pi;
    return text
      .replaceAll(cwd, "/home/sample/tally")
      .replaceAll(agentDir, "/home/sample/.pi/agent")
      .replaceAll(cwd.slice(1).replaceAll("/", "-"), "home-sample-tally")
      .replaceAll(home, "/home/sample")
      .replaceAll(fromRoot("node_modules"), "/usr/lib/node_modules")
      .replaceAll(dirname(process.execPath), "/usr/bin");
  }

  /** What the model answers when Pi asks for a summary. */
  private summary(): string {
    return [
      "## Goal\nMake `tally` read real bank statements correctly.",
      "## Constraints\n- Amounts stay integer cents.\n- No dependencies.\n- Each fix has a test and a line in the README.",
      `## Done\n${this.done.map((task) => `- [x] ${task.title} (\`src/${task.module}.js\`)`).join("\n")}`,
      "## State\nAll tests pass and everything is committed.",
    ].join("\n\n");
  }
}

function durationOf(usage: { output: number } | undefined): number {
  return usage ? 3 * SECOND + usage.output * 25 : SECOND / 4;
}
