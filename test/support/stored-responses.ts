// The state that OpenAI's Responses API keeps. A response is stored unless `store` is false. `previous_response_id` puts
// its input and output before the new input. Instructions, tools and other options do not carry over.
import type { Wire } from "./provider-dialect.ts";

/**
 * `keeps` is OpenAI as documented. `forgets` stores nothing. `zero-retention` refuses any handle, as for an organisation
 * with Zero Data Retention. `refuses-store` and `ignores` are compatible servers without state.
 */
export type Storage = "keeps" | "forgets" | "zero-retention" | "refuses-store" | "ignores";

export interface Refusal {
  message: string;
  code?: string;
  param?: string;
}

export class StoredResponses {
  mode: Storage;
  /** Every response's id, stored or not. */
  readonly ids: string[] = [];
  readonly #conversations = new Map<string, Wire[]>();

  constructor(mode: Storage) {
    this.mode = mode;
  }

  refusal({ previous_response_id: id, store, input }: Wire): Refusal | undefined {
    if (this.mode === "refuses-store" && store !== false) return { message: "Store must be set to false" };
    if (!id || this.mode === "ignores") return undefined;
    const param = "previous_response_id";
    if (this.mode === "zero-retention") {
      const message = "Previous response cannot be used for this organization due to Zero Data Retention.";
      return { message, param, code: "unsupported_parameter" };
    }
    const earlier = this.#conversations.get(id);
    if (!earlier) {
      return { message: `Previous response with id '${id}' not found.`, param, code: "previous_response_not_found" };
    }
    const twice = input.find((item: Wire) => item.id && earlier.some((held) => held.id === item.id));
    return twice && { message: `Duplicate item found with id ${twice.id}.`, param: "input" };
  }

  /** The request as the model gets it. */
  assemble(body: Wire): Wire {
    if (this.mode === "ignores") return { ...body, previous_response_id: undefined };
    return { ...body, input: [...(this.#conversations.get(body.previous_response_id) ?? []), ...body.input] };
  }

  keep(id: string, assembled: Wire, output: Wire[]) {
    this.ids.push(id);
    if (this.mode === "keeps" && assembled.store !== false)
      this.#conversations.set(id, [...assembled.input, ...output]);
  }

  /** As when they expire, or are deleted. */
  forget() {
    this.#conversations.clear();
  }
}
