import type { ToolDefinition } from "../history/message.ts";
import { FACT_TYPES } from "./record.ts";
import { DEPTHS, type Depth } from "./sections.ts";

const ITEM_TYPES = [...FACT_TYPES, "pin", "agreement"] as const;
const ACTIONS = ["find", "save", "retire", "accept"] as const;
const text = { type: "string" };

export const MEMORY_TOOL: ToolDefinition = {
  name: "context_persistence",
  description:
    "The user's lasting memory. find: search by query, as of ISO date `at`. save: items, each an exact quote of the user; `id` (ID@revision) corrects that record; an agreement may bind a `todo` or `command`. retire: `id` no longer holds. accept: agree to agreement `id`.",
  parameters: {
    type: "object",
    properties: {
      action: { type: "string", enum: ACTIONS },
      query: text,
      depth: { type: "string", enum: DEPTHS },
      at: text,
      archived: { type: "boolean" },
      id: text,
      items: {
        type: "array",
        items: {
          type: "object",
          properties: {
            quote: text,
            type: { type: "string", enum: ITEM_TYPES },
            id: text,
            until: text,
            todo: text,
            command: text,
          },
          required: ["quote"],
        },
      },
    },
    required: ["action"],
  },
};

export interface Item {
  quote: string;
  type?: (typeof ITEM_TYPES)[number];
  id?: string;
  until?: string;
  todo?: string;
  command?: string;
}

export interface MemoryRequest {
  action: (typeof ACTIONS)[number];
  query?: string;
  depth?: Depth;
  at?: string;
  /** Whether to find shelved records too. */
  archived?: boolean;
  id?: string;
  items?: Item[];
}

const DAY_MS = 86_400_000;

/** An ISO date or time. A date alone means the end of that day, in UTC. */
export function parseTime(written: string): number {
  const time = /^\d{4}-\d\d-\d\d(?:$|T)/.test(written) ? Date.parse(written) : Number.NaN;
  if (!(time >= 0)) throw new Error(`${written} is not a date such as 2030-01-31.`);
  return written.includes("T") ? time : time + DAY_MS - 1;
}

/** When something temporary ends, if nobody says. */
export function usualEnd(now: number): number {
  return now + 7 * DAY_MS;
}
