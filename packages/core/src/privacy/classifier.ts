import type { Message, ToolCallBlock } from "../history/message.ts";
import { isRecallTool } from "../recall/tools.ts";
import type { Policy } from "./destination.ts";
import { type Needle, SHORTEST_NEEDLE } from "./echoes.ts";
import { highest, type Level, type Restriction } from "./levels.ts";
import { withoutMarkers } from "./markers.ts";
import { PathRules, type Reach } from "./path-rules.ts";
import type { Provenance, Receipt, SessionFacts } from "./provenance.ts";
import type { Scans } from "./scans.ts";
import { isDistinctive, PLACEHOLDER } from "./secrets.ts";
import type { Label, Span } from "./spans.ts";
import { stringsIn, textsOf, textsOfBlock } from "./strings.ts";

/** What is private in one message, wherever it may go. */
export interface Classified {
  message: Message;
  /** What holds for all of it. */
  whole: Restriction;
  /** By block: what an unclosed marker in an earlier block, or a call's path, makes of it. */
  blocks: Map<number, Restriction>;
  /** By string. */
  spans: Map<string, Span[]>;
  /** For a tool's result: its call. */
  call?: Call;
  receipt?: Receipt;
}

interface Call {
  block: ToolCallBlock;
  reach: Reach;
  /** The level that its reply inherited, and the same had the user not released it. */
  inherited: Level;
  held: Level;
}

/** Text that the user did not mark may be boilerplate or an example, so it has to be longer to count as an echo. */
const SHORTEST_ECHO = { typed: SHORTEST_NEEDLE, marked: 8, line: 16 };

/** Gives each message of a branch its levels, in order. */
export class Classifier {
  readonly classified: Classified[] = [];
  readonly needles: Needle[] = [];
  /** Each level that the branch holds. */
  readonly levels = new Set<Level>();
  readonly #paths: PathRules;
  readonly #policy: Policy;
  readonly #facts: SessionFacts;
  readonly #scans: Scans;
  readonly #provenance: Provenance;
  readonly #calls = new Map<string, Call>();
  readonly #known = new Set<string>();
  #previousId = "";

  constructor(policy: Policy, facts: SessionFacts, scans: Scans, provenance: Provenance) {
    this.#paths = new PathRules(policy.paths, facts);
    [this.#policy, this.#facts, this.#scans, this.#provenance] = [policy, facts, scans, provenance];
    this.levels.add(policy.defaultClassification);
  }

  add(message: Message): void {
    const receipt = message.role === "assistant" ? this.#facts.receiptOf?.(message, this.#previousId) : undefined;
    const held = this.#held(message, receipt);
    const inherited = this.#provenance.released.has(message.id) ? "normal" : held;
    for (const block of message.content) {
      if (block.type !== "toolCall") continue;
      this.#calls.set(block.id, { block, reach: this.#paths.reachOfCall(block), inherited, held });
    }
    const item = { ...this.classify(message, inherited), receipt };
    this.#learn(item);
    this.classified.push(item);
    if (message.role !== "system") this.#previousId = message.id;
  }

  /** Classifies a message without adding it to the branch. */
  classify(message: Message, inherited: Level): Classified {
    const call = message.role === "toolResult" ? this.#calls.get(message.toolCallId) : undefined;
    const reach = call?.reach ?? this.#reachOfShellNote(message);
    // Recall quotes the history without its markers and paths, so releasing the reply that asked does not release that.
    const fromCall = call && (isRecallTool(call.block.name) ? call.held : call.inherited);
    const whole = strictest([
      { level: this.#policy.defaultClassification, cause: "default" },
      { level: reach?.level ?? "normal", cause: "path" },
      { level: highest([inherited, fromCall]), cause: "inherited" },
    ]);
    const spans = new Map<string, Span[]>();
    for (const text of textsOf(message)) {
      const quotesFiles = message.role !== "assistant" && message.role !== "system";
      const fromPaths = quotesFiles ? this.#paths.spansIn(text, reach?.folders) : [];
      const found = [...this.#scans.of(message, text).spans, ...fromPaths];
      if (found.length > 0) spans.set(text, found);
    }
    return { message, whole, blocks: this.#blocks(message), spans, call };
  }

  /** The placeholders that a result's call used. The tool ran with their values, and may print them. */
  static placeholdersOf({ call }: Classified): string[] {
    return call ? stringsIn(call.block.arguments).flatMap((text) => text.match(PLACEHOLDER) ?? []) : [];
  }

  /** The highest level that the writer of a reply or a summary may have seen. With no record, it saw everything. */
  #held(message: Message, receipt: Receipt | undefined): Level {
    const isSummary =
      message.role === "note" && (message.source === "compaction" || message.source === "branchSummary");
    if (message.role !== "assistant" && !isSummary) return "normal";
    const levels = [...this.levels];
    if (isSummary && message.source === "branchSummary") levels.push(...this.#visit(message.id));
    const record = isSummary
      ? this.#provenance.summaries.get(message.id)
      : receipt && { ...receipt, ...receipt.policy };
    return highest([record?.held, ...levels.filter((level) => record?.allowed.includes(level) ?? true)]);
  }

  /** A branch summary is written from another branch, and may repeat what is private there. */
  #visit(summaryId: string): Set<Level> {
    const { visited } = this.#provenance;
    let other = visited.get(summaryId);
    if (!other) {
      const branch = new Classifier(this.#policy, this.#facts, this.#scans, this.#provenance);
      other = branch;
      visited.set(summaryId, branch);
      for (const message of this.#facts.summarised?.(summaryId) ?? []) branch.add(message);
    }
    for (const needle of other.needles) this.#addNeedle(needle.text, needle.label);
    return other.levels;
  }

  #reachOfShellNote(message: Message): Reach | undefined {
    const [first] = message.role === "note" && message.source === "shell" ? message.content : [];
    if (first?.type !== "text") return undefined;
    const end = first.text.indexOf("`\n```\n");
    return this.#paths.reachOfScript(first.text.slice(first.text.indexOf("`") + 1, end < 0 ? undefined : end));
  }

  #blocks(message: Message): Map<number, Restriction> {
    const blocks = new Map<number, Restriction>();
    let open: Level = "normal";
    for (const [index, block] of message.content.entries()) {
      const writes = block.type === "toolCall" && /^(?:write|edit)$/.test(block.name);
      const written = writes ? this.#paths.reachOfCall(block).level : "normal";
      if (written !== "normal") blocks.set(index, { level: written, cause: "path" });
      else if (open !== "normal") blocks.set(index, { level: open, cause: "marker" });
      if (block.type !== "text" || message.role === "assistant") continue;
      const { marked } = this.#scans.of(message, block.text);
      open = highest([open, ...marked.map((each) => (each.open ? each.level : undefined))]);
    }
    return blocks;
  }

  #learn({ message, whole, blocks, spans, call }: Classified): void {
    for (const { level } of [whole, ...blocks.values()]) this.levels.add(level);
    const fromFile = call?.reach.level ?? (whole.cause === "path" ? whole.level : "normal");
    // An error, or the answer to a write, is the tool's own wording.
    const isFileText = message.role !== "toolResult" || !(message.isError || /^(?:write|edit)$/.test(message.toolName));
    if (fromFile !== "normal" && isFileText) {
      for (const text of message.content.flatMap(textsOfBlock)) this.#addLines(text, fromFile, SHORTEST_ECHO.line);
    }
    for (const [text, found] of spans) {
      for (const { start, end, label } of found) {
        if (label.kind === "restricted") this.levels.add(label.level);
        if (label.kind === "secret" && isDistinctive(label.secret.value)) this.#addNeedle(label.secret.value, label);
        if (label.kind === "restricted" && label.cause === "path") {
          this.#addLines(text.slice(start, end).replace(LINE_PREFIX, ""), label.level, SHORTEST_ECHO.line);
        }
      }
      const typed = message.role === "user";
      for (const { level, inner, start, open } of this.#scans.of(message, text).marked) {
        const marked = inner ?? (typed && open ? text.slice(start) : "");
        const isOneLine = !marked.trim().includes("\n");
        const shortest = typed && isOneLine ? SHORTEST_ECHO.typed : SHORTEST_ECHO.marked;
        this.#addLines(withoutMarkers(marked), level, shortest);
      }
    }
  }

  #addLines(text: string, level: Level, shortest: number): void {
    const label: Label = { kind: "restricted", level, cause: "echo" };
    for (const line of text.split("\n").map((each) => each.trim())) {
      if (line.length >= shortest && /[\p{L}\p{N}]/u.test(line)) this.#addNeedle(line, label);
    }
  }

  #addNeedle(text: string, label: Label): void {
    const key = `${label.kind === "secret" ? "secret" : label.level} ${text}`;
    if (this.#known.has(key)) return;
    this.#known.add(key);
    this.needles.push({ text, label });
  }
}

/** What a search or a diff puts before a file's line. */
const LINE_PREFIX = /^(?:[^\s:]{1,300}:(?:\d+:)?|[+-])/gm;

function strictest(restrictions: [Restriction, ...Restriction[]]): Restriction {
  const top = highest(restrictions.map(({ level }) => level));
  return restrictions.find(({ level }) => level === top) ?? restrictions[0];
}
