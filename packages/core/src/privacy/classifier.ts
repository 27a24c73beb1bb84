import { type Message, type ToolCallBlock, toolCallsOf } from "../history/message.ts";
import { isRecallTool } from "../recall/tools.ts";
import type { Policy } from "./destination.ts";
import type { Needle } from "./echoes.ts";
import { highest, type Level, type Restriction } from "./levels.ts";
import { needlesOf } from "./needles.ts";
import { PathRules, type Reach } from "./path-rules.ts";
import type { Provenance, Receipt, SessionFacts } from "./provenance.ts";
import type { Scans } from "./scans.ts";
import type { Span } from "./spans.ts";
import { stringFieldsIn, textsOf } from "./strings.ts";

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
    const files = message.role === "assistant" ? this.#facts.filesShownTo?.(message, this.#previousId) : undefined;
    for (const file of files ?? []) this.levels.add(this.#paths.levelOfFile(file));
    const held = this.#held(message, receipt);
    const inherited = this.#provenance.released.has(message.id) ? "normal" : held;
    const reaches = new Map<string, Reach>();
    for (const block of message.content) {
      if (block.type !== "toolCall") continue;
      // Some servers give parallel calls one id. A result may then be that of any of them.
      const [own, twin] = [this.#paths.reachOfCall(block), reaches.get(block.id)];
      const reach = twin
        ? { level: highest([own.level, twin.level]), folders: [...new Set([...own.folders, ...twin.folders])] }
        : own;
      reaches.set(block.id, reach);
      this.#calls.set(block.id, { block, reach, inherited, held });
    }
    const item = { ...this.classify(message, inherited), receipt };
    this.#learn(item, inherited);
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
    for (const [key, text] of toolCallsOf(message).flatMap((each) => stringFieldsIn(each.arguments))) {
      const named = this.#scans.ofField(key, text);
      if (named.length > 0) spans.set(text, [...(spans.get(text) ?? []), ...named]);
    }
    return { message, whole, blocks: this.#blocks(message), spans, call };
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
    for (const needle of other.needles) this.#addNeedle(needle);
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

  #learn(item: Classified, inherited: Level): void {
    for (const { level } of [item.whole, ...item.blocks.values()]) this.levels.add(level);
    for (const spans of item.spans.values()) {
      for (const { label } of spans) if (label.kind === "restricted") this.levels.add(label.level);
    }
    const authored = inherited === this.#policy.defaultClassification ? "normal" : inherited;
    for (const needle of needlesOf(item, authored, this.#scans)) this.#addNeedle(needle);
  }

  #addNeedle({ text, label }: Needle): void {
    const key = `${label.kind === "secret" ? "secret" : label.level} ${text}`;
    if (this.#known.has(key)) return;
    this.#known.add(key);
    this.needles.push({ text, label });
  }
}

function strictest(restrictions: [Restriction, ...Restriction[]]): Restriction {
  const top = highest(restrictions.map(({ level }) => level));
  return restrictions.find(({ level }) => level === top) ?? restrictions[0];
}
