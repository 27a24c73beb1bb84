import { FACT_TYPES } from "@plimsoll/core/memory/record";
import * as z from "zod";
import { LISTED_KINDS } from "../memory/memory-views.ts";
import { REPORT_FORMATS } from "../report/formats.ts";
import type { QueryInput, QueryName } from "./queries.ts";

const none = z.strictObject({});
const key = z.string();
const call = z.int().min(1);
const hitLimit = z.int().min(1).max(1000);
const branch = z.object({ key, leafId: z.string().optional() });
const jobId = z.string().min(1).max(100);
const trial = z.object({
  leafId: z.string().optional(),
  model: z.string().optional(),
  set: z.array(z.string()).max(100).optional(),
  cacheNeverExpires: z.boolean().optional(),
});
const side = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("recorded") }),
  trial.omit({ leafId: true }).extend({ kind: z.literal("replay") }),
]);
const quality = z.object({ keys: z.array(key).optional(), sides: z.array(side).min(1).max(8).optional(), jobId });
const callTo = z.object({ key, call, model: z.string().min(1).max(300) });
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
  search: z.object({ text: z.string(), key: key.optional(), limit: hitLimit.optional() }),
  hybridSearch: z.object({ text: z.string(), of: key, limit: hitLimit }),
  fileStamp: z.object({ of: key }),
  openSamples: none,
  settingsProjects: none,
  settings: z.object({ projectKey: key.optional() }),
  changeSetting: z.object({ projectKey: key.optional(), changes: z.array(change) }),
  semantic: z.object({ retry: z.boolean().optional() }),
  memory: z.object({ kind: z.enum(LISTED_KINDS), show: z.literal("all"), query: z.string() }).partial(),
  memoryRecord: z.object({ of: key }),
  memoryStamp: none,
  addMemory: z.object({
    kind: z.enum(["pin", "fact"]),
    text: z.string(),
    type: z.enum(FACT_TYPES).optional(),
    projectKey: key.optional(),
  }),
  editMemory: z.union([
    z.object({ op: z.literal("correct"), of: key, text: z.string(), revision: z.int().optional() }),
    z.object({ op: z.enum(["unpin", "expire", "cancel", "accept", "restore"]), of: key }),
  ]),
  removeMemory: z.object({ ids: z.array(key).min(1), apply: z.boolean() }),
  exportMemory: none,
  session: branch,
  context: z.object({ key, call, withLeftOut: z.boolean().optional(), trial: trial.optional() }),
  item: z.object({ key, call, itemKey: z.string(), trial: trial.optional() }),
  replay: z.object({ key, trial, jobId }),
  replayModels: z.object({ key }),
  jobProgress: z.object({ id: jobId }),
  cancelJob: z.object({ id: jobId }),
  quality,
  report: quality.extend({ format: z.enum(REPORT_FORMATS), titles: z.boolean() }),
  qualityCurve: z.object({ keys: z.array(key).optional(), jobId }),
  qualityMisses: z.object({ of: key, side, jobId }),
  cost: branch,
  compactions: branch,
  compaction: branch.extend({ entryId: z.string() }),
  switches: branch,
  switchReport: branch.extend({ entryId: z.string() }),
  whatIfSwitched: callTo,
  privacy: callTo,
  privacyItem: callTo.extend({ itemKey: z.string() }),
  privacyPreview: z.object({ key }),
  sentSecrets: z.object({ key }),
  revealSecret: z.object({ key, id: z.string() }),
  retrieval: branch.extend({ call, text: z.string().optional(), trial: trial.optional() }),
  transcript: branch,
  transcriptBodies: branch.extend({ entryIds: z.array(z.string()).max(200) }),
};
