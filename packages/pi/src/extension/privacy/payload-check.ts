import type { Message } from "@plimsoll/core/history/message";
import { parseJson } from "@plimsoll/core/history/parse-json";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import { mapStrings, textsOf } from "@plimsoll/core/privacy/strings";

/** Fields that hold structure, signed text or media in some provider's format. */
const OPAQUE =
  /^(?:model|role|type|name|required|id|\w+(?:_id|Id)|\w*[sS]ignature|thinking|encrypted_content|data|prompt_cache_key)$/;
const DATA_URL = /^data:[\w/+.-]+;base64,/;
/** Past this many texts beyond the history's own, the memory of clean ones starts again. */
const MOST_OTHERS = 20_000;

/** The last look at a request, in the provider's format. It catches what extensions after ours added to the context. */
export class PayloadCheck {
  #checked = new Map<string, string>();
  #basis: { view: FilteredHistory; messages: readonly Message[]; revision: number; read: number } | undefined;
  #others = 0;

  /** The same object if nothing in it is forbidden. */
  filter<Payload>(payload: Payload, view: FilteredHistory): Payload {
    this.#trustHistory(view);
    const check = (text: string): string => {
      if (DATA_URL.test(text)) return text;
      let result = this.#checked.get(text);
      if (result === undefined) {
        result = throughJson(text, check, view) ?? view.recheck(text);
        this.#checked.set(text, result);
        this.#others++;
      }
      return result;
    };
    return mapStrings(
      payload,
      check,
      (key, value) => OPAQUE.test(key) && (key === "required" || typeof value === "string"),
    );
  }

  /** What the filtered history holds is not scanned again. */
  #trustHistory(view: FilteredHistory): void {
    const { messages, revision } = view;
    const last = this.#basis;
    const holds = last?.view === view && last.messages === messages && last.revision === revision;
    const read = holds && this.#others < MOST_OTHERS ? last.read : 0;
    if (read === 0) [this.#checked, this.#others] = [new Map(), 0];
    for (const text of messages.slice(read).flatMap(textsOf)) this.#checked.set(text, text);
    this.#basis = { view, messages, revision, read: messages.length };
  }
}

/** Some formats send a call's arguments as JSON text, which has to stay JSON. */
function throughJson(text: string, check: (text: string) => string, view: FilteredHistory): string | undefined {
  const value = text.startsWith('{"') ? parseJson(text) : undefined;
  if (value === undefined) return undefined;
  const checked = mapStrings(value, check);
  const byString = checked === value ? text : JSON.stringify(checked);
  // Only the whole shows a value that its field's name gives away.
  const whole = view.recheck(byString);
  return whole === byString || parseJson(whole) !== undefined ? whole : byString;
}
