import type { Block, Message } from "../history/message.ts";

type Change = (text: string) => string;

/** Changes each string of a JSON value, and shares all that stays the same. `keeps` names fields to leave alone. */
export function mapStrings<Value>(
  value: Value,
  change: Change,
  keeps?: (key: string, value: unknown) => boolean,
): Value {
  if (typeof value === "string") return change(value) as Value;
  if (Array.isArray(value)) return mapList(value, (item) => mapStrings(item, change, keeps)) as Value;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return value;
  let result = value;
  for (const [key, item] of Object.entries(value)) {
    const next = keeps?.(key, item) ? item : mapStrings(item, change, keeps);
    if (Object.is(next, item)) continue;
    if (result === value) result = { ...value };
    Object.defineProperty(result, key, { value: next });
  }
  return result;
}

/** The same list if no item changes. */
export function mapList<Item>(list: Item[], change: (item: Item, index: number) => Item): Item[] {
  const next = list.map(change);
  return next.every((item, index) => Object.is(item, list[index])) ? list : next;
}

/** The strings of a JSON value, with its keys, as a key can hold anything too. */
export function stringsIn(value: unknown, found: string[] = []): string[] {
  if (typeof value === "string") found.push(value);
  else if (Array.isArray(value)) for (const item of value) stringsIn(item, found);
  else if (typeof value === "object" && value !== null) {
    for (const [key, item] of Object.entries(value)) {
      found.push(key);
      stringsIn(item, found);
    }
  }
  return found;
}

/** The fields of a JSON value, at any depth, that hold a string. */
export function stringFieldsIn(value: unknown, found: [key: string, text: string][] = []): [string, string][] {
  if (typeof value !== "object" || value === null) return found;
  for (const [key, item] of Object.entries(value)) {
    if (typeof item === "string") found.push([key, item]);
    else stringFieldsIn(item, found);
  }
  return found;
}

export function textsOfBlock(block: Block): string[] {
  if (block.type === "toolCall") return stringsIn(block.arguments);
  return block.type === "image" ? [] : [block.type === "text" ? block.text : block.thinking];
}

/** Each string of a message that a model may be sent, or that recall may find. */
export function textsOf(message: Message): string[] {
  const texts = message.content.flatMap(textsOfBlock);
  if (message.role === "system") stringsIn([message.sections, message.toolsAdded], texts);
  if (message.role === "assistant" && message.errorMessage) texts.push(message.errorMessage);
  return texts;
}

/** Deep equality for JSON values. Several times as quick as Node's, which matters once for each message of a call. */
export function isSameJson(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  // Plain loops allocate nothing, so a long comparison is not interrupted by the garbage collector.
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    for (let index = 0; index < a.length; index++) if (!isSameJson(a[index], b[index])) return false;
    return true;
  }
  let surplus = 0;
  for (const key in a) {
    const value = a[key as keyof typeof a];
    if (!isSameJson(value, b[key as keyof typeof b]) || (value === undefined && !(key in b))) return false;
    surplus++;
  }
  for (const _key in b) surplus--;
  return surplus === 0;
}
