import * as z from "zod";
import { PRIVACY_LEVELS } from "../config/schema.ts";
import type { Branch } from "../history/branch.ts";

const count = z.int().min(0);

const storedNode = z.object({
  id: z.string().min(1),
  kind: z.enum(["segment", "aggregate", "update"]),
  children: z.array(z.string()),
  sources: z.object({ firstId: z.string(), lastId: z.string(), count }).nullable(),
  /** The root has none: its text is the entry's summary. */
  text: z.string().optional(),
});

/** What one of our compactions keeps in its entry, under `details.plimsoll`. Earlier nodes stay in earlier entries. */
export const storedRunSchema = z.object({
  version: z.literal(1),
  /** `plain` is the summary made without a model. */
  method: z.enum(["model", "plain"]),
  reason: z.enum(["manual", "overflow", "idle"]),
  /** `provider/id` of the summariser, if it was called. */
  model: z.string().optional(),
  calls: count,
  /** What they cost, in dollars. It is paid for in `usage` entries, and is only repeated here. */
  cost: z.number().min(0).optional(),
  /** Why the model did not finish. With the method `model`, a program joined the parts that it had written. */
  failure: z.string().optional(),
  /** The first message that it then had not read. The next run starts there. */
  unreadFromId: z.string().optional(),
  /** How many values lost their quoting because they are not in the source. */
  unquoted: count,
  /** The privacy levels of text that was kept from its writer. A summariser that may read one does not build on it. */
  withheld: z.array(z.enum(PRIVACY_LEVELS)).optional(),
  /**
   * The points alone, where their writer may not read the rest of the summary, with a checksum of the first `length`
   * messages as it was shown them.
   */
  ownCopy: z.object({ text: z.string(), length: count, checksum: z.string() }).optional(),
  /** This run's nodes, children first. The last is the root. */
  nodes: z.array(storedNode).min(1),
});

export type StoredRun = z.output<typeof storedRunSchema>;

export type StoredNode = z.output<typeof storedNode>;

/** What the user is told of a run that its model did not finish. */
export function failureNotice({ method, failure }: StoredRun): string | undefined {
  const outcome =
    method === "plain" ? "The summary was made without a model" : "The model did only part of the summary";
  return failure && `${outcome}, because ${failure}.`;
}

/** The messages in `[from, to)`, as a range. */
export function sourcesOf(branch: Branch, from: number, to: number): StoredNode["sources"] {
  return from < to ? { firstId: branch.at(from).id, lastId: branch.at(to - 1).id, count: to - from } : null;
}
