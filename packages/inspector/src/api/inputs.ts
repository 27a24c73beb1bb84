import * as z from "zod";
import type { QueryInput, QueryName } from "./queries.ts";

const none = z.strictObject({});
const key = z.string();
const call = z.int().min(1);
const branch = z.object({ key, leafId: z.string().optional() });
const settingKey = z.array(z.string()).min(1);
const change = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("set"), path: settingKey, value: z.unknown() }),
  z.object({ kind: z.literal("unset"), path: settingKey }),
]);

/** What each query accepts. No input names a path: the API reaches only sessions that are already listed. */
export const inputs: { [Name in QueryName]: z.ZodType<QueryInput<Name>> } = {
  status: none,
  sessions: none,
  overview: none,
  search: z.object({ text: z.string(), key: key.optional(), limit: z.int().min(1).max(1000).optional() }),
  fileStamp: z.object({ of: key }),
  openSamples: none,
  settingsProjects: none,
  settings: z.object({ projectKey: key.optional() }),
  changeSetting: z.object({ projectKey: key.optional(), change }),
  session: branch,
  context: z.object({ key, call, withLeftOut: z.boolean().optional() }),
  item: z.object({ key, call, itemKey: z.string() }),
  cost: branch,
  transcript: branch,
  transcriptBodies: branch.extend({ entryIds: z.array(z.string()).max(200) }),
};
