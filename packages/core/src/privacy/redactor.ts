import type { AssistantMessage, Block, Message, SystemMessage, ToolCallBlock } from "../history/message.ts";
import type { Classified } from "./classifier.ts";
import type { Policy } from "./destination.ts";
import { Echoes } from "./echoes.ts";
import { type Level, type Restriction, withheldText } from "./levels.ts";
import type { Scans } from "./scans.ts";
import { PLACEHOLDER } from "./secrets.ts";
import { disjoint, type Label, masked, type Span } from "./spans.ts";
import { mapList, mapStrings, stringsIn, textsOfBlock } from "./strings.ts";

/** Something that was taken out of a message. */
export interface Removal {
  label: Label;
  characters: number;
}

export interface Redacted {
  message: Message;
  removals: Removal[];
}

/** Takes out of classified text what one policy forbids. */
export class Redactor {
  readonly echoes = new Echoes();
  readonly #policy: Policy;
  readonly #scans: Scans;

  constructor(policy: Policy, scans: Scans) {
    [this.#policy, this.#scans] = [policy, scans];
  }

  forbids(label: Label): boolean {
    return label.kind === "secret" ? this.#policy.redactSecrets : !this.#allows(label.level);
  }

  text(text: string, own: readonly Span[], removals: Removal[] = []): string {
    const found = [...own.filter(({ label }) => this.forbids(label)), ...this.echoes.find(text)];
    if (found.length === 0) return text;
    const spans = disjoint(found, (rule, { start, end }) => this.#scans.secret(rule, text.slice(start, end)));
    for (const { start, end, label } of spans) removals.push({ label, characters: end - start });
    return masked(text, spans);
  }

  /** The same message if nothing in it is forbidden. Calls keep their ids and names, so exchanges stay whole. */
  message(item: Classified): Redacted {
    const { message, whole, spans } = item;
    const removals: Removal[] = [];
    const restored = this.#restoredSecrets(item);
    const clean = (text: string): string =>
      this.#allows(whole.level)
        ? this.text(text, [...(spans.get(text) ?? []), ...(restored?.find(text) ?? [])], removals)
        : withhold(whole, [text], removals);
    const blocks = mapList<Block | undefined>(message.content, (block, index) => {
      const restriction = [whole, item.blocks.get(index)].find((each) => each && !this.#allows(each.level));
      return block && (restriction ? withheldBlock(block, restriction, removals) : cleanBlock(block, clean));
    });
    const extra =
      message.role === "system"
        ? cleanPrompt(message, clean)
        : message.role === "assistant" && message.errorMessage && { errorMessage: clean(message.errorMessage) };
    if (removals.length === 0) return { message, removals };
    const next = { ...message, ...extra, content: blocks.filter((block) => block !== undefined) } as Message;
    const lostThinking = next.role === "assistant" && blocks.includes(undefined);
    return { message: lostThinking ? withoutThinking(next) : next, removals };
  }

  #allows(level: Level): boolean {
    return this.#policy.allowed.includes(level);
  }

  /** A tool ran with the values of its call's placeholders, and may print even one that is too plain to be a needle. */
  #restoredSecrets({ call }: Classified): Echoes | undefined {
    const names = stringsIn(call?.block.arguments).flatMap((text) => text.match(PLACEHOLDER) ?? []);
    const secrets = names.flatMap((name) => this.#scans.secrets.get(name) ?? []);
    if (secrets.length === 0) return undefined;
    const echoes = new Echoes();
    for (const secret of secrets) echoes.add({ text: secret.value, label: { kind: "secret", secret } });
    return echoes;
  }
}

export function hasSignedThinking({ content }: AssistantMessage): boolean {
  return content.some((block) =>
    block.type === "thinking" ? block.thinkingSignature : block.type === "toolCall" && block.thoughtSignature,
  );
}

/** Thinking may be signed, so it is never altered. It goes whole, with each signature that a provider pairs with it. */
export function withoutThinking(reply: AssistantMessage): AssistantMessage {
  const content = reply.content.flatMap((block): AssistantMessage["content"] => {
    if (block.type === "thinking") return [];
    return [block.type === "text" ? { type: "text", text: block.text } : unsigned(block, block.arguments)];
  });
  return { ...reply, content: content.length > 0 ? content : [{ type: "text", text: "[thinking left out]" }] };
}

function unsigned({ thoughtSignature: _, ...call }: ToolCallBlock, args: ToolCallBlock["arguments"]): ToolCallBlock {
  return { ...call, arguments: args };
}

function withhold(restriction: Restriction, texts: string[], removals: Removal[]): string {
  const characters = texts.reduce((sum, text) => sum + text.length, 0);
  removals.push({ label: { kind: "restricted", ...restriction }, characters });
  return withheldText(restriction.level);
}

function withheldBlock(block: Block, restriction: Restriction, removals: Removal[]): Block | undefined {
  const text = withhold(restriction, textsOfBlock(block), removals);
  if (block.type === "thinking") return undefined;
  return block.type === "toolCall" ? unsigned(block, { withheld: text }) : { type: "text", text };
}

function cleanBlock(block: Block, clean: (text: string) => string): Block | undefined {
  if (block.type === "image") return block;
  if (block.type === "thinking") return clean(block.thinking) === block.thinking ? block : undefined;
  if (block.type === "text") {
    const text = clean(block.text);
    return text === block.text ? block : { ...block, text };
  }
  const args = cleanArguments(block.arguments, clean) as ToolCallBlock["arguments"];
  return args === block.arguments ? block : { ...block, arguments: args };
}

/** Keys are cleaned too: a tool may take a map. */
function cleanArguments(value: unknown, clean: (text: string) => string): unknown {
  if (typeof value === "string") return clean(value);
  if (Array.isArray(value)) return mapList(value, (item) => cleanArguments(item, clean));
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value);
  const cleaned: typeof entries = [];
  // A plain loop takes one stack frame for each level, so this goes as deep as Pi itself can.
  for (const [key, item] of entries) cleaned.push([clean(key), cleanArguments(item, clean)]);
  const isSame = cleaned.every(([key, item], at) => key === entries[at]?.[0] && Object.is(item, entries[at][1]));
  return isSame ? value : Object.fromEntries(cleaned);
}

/** Changing these would break a tool's schema. */
const STRUCTURE = new Set(["type", "required", "$ref"]);

function cleanPrompt(message: SystemMessage, clean: (text: string) => string): Partial<SystemMessage> {
  return {
    sections: mapStrings(message.sections, clean),
    toolsAdded: mapList(message.toolsAdded, (tool) => ({
      name: tool.name,
      description: clean(tool.description),
      parameters: mapStrings(tool.parameters, clean, (key, value) => STRUCTURE.has(key) && isWords(value)),
    })),
  };
}

/** A property may itself be called `type`, and then has a schema for its value. */
function isWords(value: unknown): boolean {
  return typeof value === "string" || (Array.isArray(value) && stringsIn(value).length === value.length);
}
