/** Reads parsed JSON without trusting it. These run for every line of every session, so no schema library is used. */

export type Fields = Record<string, unknown>;

const NO_FIELDS: Fields = Object.freeze({});

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asFields(value: unknown): Fields {
  return isFields(value) ? value : NO_FIELDS;
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asText(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** A count or a price, even in quotes: finite and not negative, else zero. */
export function asAmount(value: unknown): number {
  const amount = typeof value === "string" ? Number(value) : value;
  return typeof amount === "number" && amount > 0 && amount <= Number.MAX_SAFE_INTEGER ? amount : 0;
}

const LAST_TIME = Date.UTC(9999, 0);

/** Epoch milliseconds from a number or an ISO date; zero for anything else. */
export function asTime(value: unknown): number {
  const time = typeof value === "string" ? Date.parse(value) : value;
  if (typeof time !== "number" || !(time > 0 && time < LAST_TIME)) return 0;
  // Ten digits are seconds: as milliseconds they would fall in 1970.
  return time >= 1e9 && time < 1e10 ? Math.round(time * 1000) : time;
}
