import type { Shares } from "../budget/budget.ts";
import type { Section, SectionKind } from "../fold/fold.ts";
import { measureOnce } from "../history/branch.ts";
import { type Message, toolCallsOf } from "../history/message.ts";
import { textOfRope } from "../history/quote.ts";
import type { RequestPart } from "../planner/layout.ts";
import { sectionsIn } from "../planner/layout.ts";
import { type Calibration, countTokens, tokensOf } from "../tokens/calibration.ts";
import type { Clue, Hindsight, Original } from "./hindsight.ts";
import { DISTINCTIVE_LINE, legibleText } from "./uses.ts";
import { holds } from "./word-index.ts";

/** A message of a request, or one section of a fold or an addition. */
export interface ShownItem {
  text: string;
  /** Zero for the system prompt, which no plan can change. */
  tokens: number;
  /** Set if it is a stored message, whole. */
  original: Original | undefined;
}

const SHARE_OF_SECTION: Partial<Record<SectionKind, keyof Shares>> = {
  userWords: "userText",
  conclusion: "conclusions",
  summary: "summaries",
  note: "summaries",
  steps: "ledger",
  files: "ledger",
  openErrors: "ledger",
  workingSet: "workingSet",
  retrieved: "retrieved",
  snippet: "project",
};

/** What a request shows, with running counts. It takes the parts of each request that extends it, reading each once. */
export class Shown {
  tokens = 0;
  /** Those in lines that came earlier in the request too. */
  duplicateTokens = 0;
  /** Sections that we wrote from the history, and those of them that say where from. */
  readonly sections = { all: 0, sourced: 0 };
  readonly exchanges = { all: 0, whole: 0 };
  /** The tokens that the latest request added under each share of the budget. */
  added: Partial<Shares> = {};
  readonly #hindsight: Hindsight;
  readonly #parts: RequestPart[] = [];
  readonly #items: ShownItem[] = [];
  readonly #whole = new Map<Original, ShownItem>();
  readonly #lines = new Set<string>();
  #openCalls = new Set<string>();
  /** The size of the newest step in a fold's tail. The last one is outside the tail's share. */
  #step = 0;

  constructor(hindsight: Hindsight) {
    this.#hindsight = hindsight;
  }

  /** This, grown, if `parts` extends it; else a new one. */
  next(parts: readonly RequestPart[], calibration: Calibration): Shown {
    const isExtended = this.#parts.every((part, at) => isSamePart(part, parts[at]));
    const shown = isExtended ? this : new Shown(this.#hindsight);
    shown.added = {};
    for (const part of parts.slice(shown.#parts.length)) shown.#addPart(part, calibration);
    return shown;
  }

  /** The stored message itself, if it is there whole. */
  itemOf(original: Original): ShownItem | undefined {
    return this.#whole.get(original);
  }

  /** The newest item that shows a clue. No message after its source can, so those are not read. */
  holderOf({ text, source }: Clue): ShownItem | undefined {
    return (
      this.#whole.get(source) ??
      this.#items.findLast((item) => (item.original?.order ?? -1) < source.order && holds(item.text, text))
    );
  }

  #addPart(part: RequestPart, calibration: Calibration): void {
    this.#parts.push(part);
    const sections = sectionsIn(part);
    if (part.kind === "extended") {
      this.#addMessage({ ...part.message, content: part.message.content.slice(0, -1) }, calibration);
    } else if (sections.length === 0) {
      const tokens = this.#addMessage(part.message, calibration);
      if (part.kind === "detached") this.#addToTail(part.message, tokens);
    }
    for (const section of sections) this.#addSection(section, calibration);
  }

  #addMessage(message: Message, calibration: Calibration): number {
    const original = this.#hindsight.originalOf(message);
    const tokens = message.role === "system" ? 0 : tokensOf(measureOnce(message), calibration);
    this.#addItem({ text: original?.text ?? legibleText(message), tokens, original });
    if (message.role === "assistant") {
      this.#openCalls = new Set(toolCallsOf(message).map(({ id }) => id));
      this.exchanges.all += this.#hindsight.answersTo(message);
    } else if (message.role === "toolResult") {
      this.exchanges[this.#openCalls.has(message.toolCallId) ? "whole" : "all"]++;
    }
    return tokens;
  }

  #addToTail({ role }: Message, tokens: number): void {
    if (role === "assistant") [this.added.tail, this.#step] = [(this.added.tail ?? 0) + this.#step, 0];
    this.#step += tokens;
  }

  #addSection({ kind, rope, at, file }: Section, calibration: Calibration): void {
    const text = textOfRope(rope);
    const tokens = countTokens(text, calibration);
    this.#addItem({ text, tokens, original: undefined });
    const share = SHARE_OF_SECTION[kind];
    if (share) this.added[share] = (this.added[share] ?? 0) + tokens;
    if (kind === "frame") return;
    this.sections.all++;
    if (at !== undefined || file || rope.some((piece) => typeof piece !== "string")) this.sections.sourced++;
  }

  #addItem(item: ShownItem): void {
    this.#items.push(item);
    if (item.original) this.#whole.set(item.original, item);
    this.tokens += item.tokens;
    let repeated = 0;
    for (const line of item.text.split("\n")) {
      if (line.length < DISTINCTIVE_LINE) continue;
      const { size } = this.#lines;
      if (this.#lines.add(line).size === size) repeated += line.length;
    }
    if (repeated > 0) this.duplicateTokens += Math.round((item.tokens * repeated) / item.text.length);
  }
}

/** The note for a result whose call is gone is written anew for each request. */
function isSamePart(part: RequestPart, other: RequestPart | undefined): boolean {
  if (part.message === other?.message) return true;
  return part.kind === "added" && part.sections.length === 0 && part.message.id === other?.message.id;
}
