import { z } from "zod";
import type { QueryInput, QueryName } from "./queries.ts";

const none = z.strictObject({});
const key = z.string();
const call = z.int().min(1);
const branch = z.object({ key, leafId: z.string().optional() });

/** What each query accepts. No input names a path: the API reaches only sessions that are already listed. */
export const inputs: { [Name in QueryName]: z.ZodType<QueryInput<Name>> } = {
  status: none,
  sessions: none,
  overview: none,
  search: z.object({ text: z.string(), key: key.optional(), limit: z.int().min(1).max(1000).optional() }),
  openSamples: none,
  session: branch,
  context: z.object({ key, call }),
  item: z.object({ key, call, itemKey: z.string() }),
  cost: branch,
  transcript: branch,
  transcriptBodies: branch.extend({ entryIds: z.array(z.string()).max(200) }),
};
