// A session with known figures, in which the model reads one file on each call.
const START = Date.UTC(2026, 0, 5, 9);
const PRICES = { input: 3, output: 15, cacheRead: 0.3, cacheWrite: 3.75 };
const FIRST_PROMPT = 2000;
const GROWTH = 500;

export const CART = "const total = price * quantity;\n".repeat(50);

export class ShopSession {
  text = `${JSON.stringify({ type: "session", version: 3, id: "shop", timestamp: new Date(START), cwd: "/shop" })}\n`;
  leaf: string | null = null;
  model = "claude-sonnet-4-5";
  #entries = 0;
  #time = START;
  #prompt = FIRST_PROMPT;
  #cached = 0;

  add(fields: object) {
    const id = `e${++this.#entries}`;
    this.#time += 1000;
    this.text += `${JSON.stringify({ id, parentId: this.leaf, timestamp: new Date(this.#time), ...fields })}\n`;
    this.leaf = id;
    return this;
  }

  ask(content: string) {
    return this.#say({ role: "user", content });
  }

  /** Makes calls whose prompts are 2,000 tokens, 2,500, 3,000 and so on. */
  read(calls: number, path = "src/cart.ts", text = CART) {
    for (let call = 0; call < calls; call++) {
      const id = `read${this.#entries}`;
      const content = [{ type: "toolCall", id, name: "read", arguments: { path } }];
      this.#say({ role: "assistant", provider: "anthropic", model: this.model, content, usage: this.#bill() });
      this.#say({ role: "toolResult", toolCallId: id, toolName: "read", content: [{ type: "text", text }] });
    }
    return this;
  }

  /** Waits until the cache has expired. */
  idle() {
    this.#time += 3 * 3_600_000;
    this.#cached = 0;
    return this;
  }

  compact() {
    this.add({ type: "compaction", summary: "The cart was read.", firstKeptEntryId: null, tokensBefore: this.#prompt });
    this.#prompt = FIRST_PROMPT;
    this.#cached = 0;
    return this;
  }

  #say(message: object) {
    return this.add({ type: "message", message: { ...message, timestamp: this.#time } });
  }

  #bill() {
    const tokens = { input: 0, output: 20, cacheRead: this.#cached, cacheWrite: this.#prompt - this.#cached };
    const costs = Object.entries(tokens).map(([part, count]) => [part, (count * PRICES[part]) / 1e6] as const);
    this.#cached = this.#prompt;
    this.#prompt += GROWTH;
    const total = costs.reduce((sum, [, cost]) => sum + cost, 0);
    return { ...tokens, cost: { ...Object.fromEntries(costs), total } };
  }
}
