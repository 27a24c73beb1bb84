import * as z from "zod";

const tokens = z.int().min(0).max(10_000_000);
const ratio = z.number().min(0.05).max(1);

/** The most that each part of a fold may take. A small window scales them down. */
const shares = {
  workingSetTokens: tokens.describe("The most file text that a fold keeps."),
  foldTailTokens: tokens.describe("The most recent traffic that a fold leaves as it is, besides the last step."),
  conclusionTokens: tokens.describe("The most that a fold keeps of earlier answers, besides the last one."),
  ledgerTokens: tokens.describe("The most that a fold spends on its ledger of steps, files and open errors."),
  maxSummaryTokens: tokens.describe("The most that a fold keeps of summaries and extensions' messages."),
  maxRetrievedHistoryTokens: tokens.describe("The most folded history that is brought back for one request of yours."),
  maxProjectTokens: tokens.describe("The most text of the project's files that is added for one request of yours."),
};

const context = z.object({
  mode: z
    .enum(["managed", "observer"])
    .default("managed")
    .describe("`managed` plans each call. `observer` leaves the context to Pi, and only records and measures it."),
  targetFillRatio: ratio.default(0.7).describe("The share of the window that a folded request aims to stay under."),
  softLimitRatio: ratio.default(0.8).describe("The share of the window above which a request is folded."),
  hardLimitRatio: ratio.default(0.9).describe("The share of the window that a request may never exceed."),
  minimumOutputReserve: tokens.default(8192).describe("The least room kept for the reply, if the model can use it."),
  preferredOutputReserve: tokens
    .default(32_768)
    .describe("The room kept for the reply, up to a quarter of the window."),
  minFoldTokens: tokens.default(25_000).describe("A request smaller than this is never folded to save money."),
  userTextShare: ratio
    .default(0.4)
    .describe("The share of the target that the user's words may fill before they shrink."),
  workingSetTokens: shares.workingSetTokens.default(24_000),
  foldTailTokens: shares.foldTailTokens.default(1500),
  conclusionTokens: shares.conclusionTokens.default(1500),
  ledgerTokens: shares.ledgerTokens.default(3500),
  maxSummaryTokens: shares.maxSummaryTokens.default(12_000),
  maxRetrievedHistoryTokens: shares.maxRetrievedHistoryTokens.default(1500),
  maxProjectTokens: shares.maxProjectTokens.default(3000),
  maxPinnedTokens: tokens.default(4000).describe("Pins that come to more than this are still sent, and you are told."),
  maxMemoryTokens: tokens.default(1500).describe("The most memory that is added for one request of yours."),
  maxImages: z.int().min(1).default(40).describe("The most images in one request. Older ones become placeholders."),
  maxImageBytes: z.int().min(100_000).default(20_000_000).describe("The most image data in one request, as base64."),
});

const override = z
  .object({
    contextWindow: z.int().min(1024).describe("The model's window, in place of the catalogue's."),
    maxOutputTokens: z.int().min(1).describe("The model's longest reply, in place of the catalogue's."),
    safetyMarginTokens: tokens.describe("Room kept for errors of estimation."),
    ...shares,
  })
  .partial();

const modelPattern = z.string().regex(/^(?:\*|[^/*\s]+\/(?:\*|[^*]+))$/, "must be *, provider/* or provider/model");

const modelAwareness = z.object({
  overrides: z
    .record(modelPattern, override)
    .default({})
    .describe("Limits and shares for some models. `*`, `provider/*` and `provider/model` apply in that order."),
});

const milliseconds = z.int().max(86_400_000);

const compaction = z.object({
  enabled: z.boolean().default(true).describe("Write Pi's compaction summaries. If this is off, Pi writes its own."),
  model: z
    .string()
    .trim()
    .regex(/^(?:|none|[^/\s]+\/\S+)$/, "must be provider/model, none, or empty")
    .default("")
    .describe("The summariser, as `provider/model`. Empty is the session's model, and `none` calls no model."),
  whenIdle: z
    .boolean()
    .default(true)
    .describe("Ask for a compaction while idle, once the history slows Pi or outgrows what a fold keeps."),
  idleDelayMs: milliseconds.min(0).default(30_000).describe("How long Pi must have been idle before that."),
  maxActiveMessages: z.int().min(10).default(3000).describe("How many uncompacted messages count as slowing Pi."),
  maxRequestInputTokens: tokens.min(4000).default(128_000).describe("The most input in one request for a summary."),
  maxOperationInputTokens: tokens
    .min(4000)
    .default(500_000)
    .describe("The most input in all requests of one compaction. Past it, long tool results are shortened."),
  maxIdleInputTokens: tokens.min(4000).default(120_000).describe("The same, for a compaction that nobody asked for."),
  maxConcurrentSegments: z.int().min(1).max(8).default(2).describe("How many requests may be open at once."),
  stallTimeoutMs: milliseconds.min(100).default(120_000).describe("How long the summariser may send nothing."),
  timeoutMs: milliseconds.min(100).default(600_000).describe("How long one compaction may wait for the summariser."),
});

const artifacts = z.object({
  enabled: z.boolean().default(true).describe("Store large tool results as artifacts that the model can search."),
  maxInlineToolResultChars: z
    .int()
    .min(1000)
    .default(12_000)
    .describe("A tool result longer than this is stored as an artifact, and a fold shows only an excerpt of it."),
  excerptChars: z.int().min(200).default(1500).describe("The length of a folded artifact's excerpt."),
  maxSearchMatches: z.int().min(1).default(12).describe("The matches that a search shows, unless the model asks."),
  maxArtifactBytes: z
    .int()
    .min(1000)
    .max(250_000_000)
    .default(50_000_000)
    .describe("The largest output that is stored. Of a larger one, only what the session holds is searched."),
  maxStoreBytes: z
    .int()
    .min(100_000)
    .default(500_000_000)
    .describe("The most disk that artifacts take. Past it, those used longest ago are deleted."),
});

const embedding = z.object({
  staticModel: z
    .string()
    .trim()
    .regex(/^(?:\w[\w.-]*\/\w[\w.-]*|(?:~?|[a-zA-Z]:)[/\\].*)$/, "must be owner/name, or a folder's full path")
    .default("minishlab/potion-base-8M")
    .describe("A model in Model2Vec's format: `owner/name` to download from the Hugging Face hub, or a folder."),
  endpoint: z
    .string()
    .trim()
    .regex(/^(?:|https?:\/\/[^\s/@]+(?:\/\S*)?)$/, "must be an address such as http://localhost:11434/v1, or empty")
    .default("")
    .describe("The base URL of an OpenAI-compatible embeddings server, to use in place of the static model."),
  provider: z.string().trim().default("").describe("The endpoint's name in the privacy rules, such as `ollama`."),
  model: z.string().trim().default("").describe("The model to ask the endpoint for."),
  apiKeyVariable: z
    .string()
    .trim()
    .regex(/^(?:|[A-Z_][A-Z\d_]*)$/, "must be the name of an environment variable, in capitals, or empty")
    .default("")
    .describe("The environment variable that holds the endpoint's key."),
  remoteProfiles: z
    .array(z.string().regex(/^[^/\s*]+\/[^\s*]+$/, "must be one provider/model"))
    .default([])
    .describe("Each remote `provider/model` that you allow to be sent your sessions' text, after the privacy filter."),
  batchSize: z.int().min(1).max(2048).default(64).describe("The most passages that are embedded at once."),
  timeoutMs: milliseconds.min(1).default(1000).describe("How long Pi waits for a query's vector before going without."),
});

const retrieval = z.object({
  semantic: z
    .boolean()
    .default(false)
    .describe("Also find text by its meaning. Unless you give a folder or an endpoint, this downloads a model once."),
  embedding: embedding.prefault({}),
  exact: z.boolean().default(true).describe("Bring back folded text that holds a path, name or quote in your request."),
  fts: z.boolean().default(true).describe("Bring back folded text that has most of your request's words."),
  maxResults: z.int().min(1).max(50).default(4).describe("The most excerpts that are brought back for one request."),
});

const ranking = z.object({
  mode: z
    .enum(["off", "shadow", "active"])
    .default("off")
    .describe("`shadow` compares a learned order with the static one. `active` uses it, once it is promoted."),
  minimumTrainingSamples: z.int().min(2).default(20).describe("The fewest labels that a model is trained on."),
  maxTrainingSamples: z.int().min(100).max(200_000).default(10_000).describe("The most labels that it is trained on."),
  maxLatencyMs: z.number().min(0).default(10).describe("The most that a promoted model may take to rank, at p95."),
  minimumHeldOutProjects: z.int().min(1).default(2).describe("The fewest projects that a model is tested on."),
});

const project = z.object({
  enabled: z.boolean().default(true).describe("Index a trusted project, and add the code that your request names."),
  maxFiles: z
    .int()
    .min(1)
    .max(200_000)
    .default(10_000)
    .describe("The most files that are indexed, tracked ones first."),
  maxFileBytes: z.int().min(1).max(5_000_000).default(512_000).describe("A larger file is not indexed."),
  maxTotalBytes: z.int().min(1).default(50_000_000).describe("The most that the indexed files may come to."),
  snippetLines: z.int().min(20).max(2000).default(80).describe("The most lines in one snippet."),
  snippetOverlapLines: z.int().min(0).default(12).describe("How far a file's line windows overlap, up to a half."),
  maxResults: z.int().min(1).max(50).default(4).describe("The most snippets that are added for one request."),
});

const memory = z.object({
  enabled: z.boolean().default(true).describe("Send pins and relevant memories, and accept new ones."),
  crossSession: z.boolean().default(false).describe("Also use the project pins and memories of its other sessions."),
  maxProjectSessions: z.int().min(1).default(250).describe("How many of those sessions are read, newest first."),
  tool: z
    .enum(["whenUsed", "always", "never"])
    .default("whenUsed")
    .describe("When the model is given its memory tool. `whenUsed` waits until something is stored or asked for."),
  automatic: z.boolean().default(false).describe("Let the model store your own words without asking you each time."),
  maxPinChars: z.int().min(1).max(100_000).default(4000).describe("The longest pin."),
  maxClaimChars: z.int().min(1).max(100_000).default(2000).describe("The longest memory."),
  maxResults: z.int().min(1).max(50).default(8).describe("The most memories that are added for one request."),
});

export const INDIVIDUAL_KEY = /^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$/;

const persona = z.object({
  enabled: z.boolean().default(false).describe("Give the agent a core, and habits and memory that carry over."),
  individualKey: z
    .string()
    .regex(INDIVIDUAL_KEY, "must be up to 64 letters, digits, dots, _ and -, starting with a letter or digit")
    .default("default")
    .describe("The individual that new sessions belong to. Each has its own identity, memory and maturity."),
  root: z.string().trim().default("").describe("The folder that holds individuals. Empty is `plimsoll/data/persona`."),
  core: z.string().trim().default("").describe("The core's Markdown file. Empty is the default coding companion."),
  stabilityMode: z
    .enum(["auto", "variable", "normal", "stubborn"])
    .default("auto")
    .describe("How much evidence it takes to gain or lose a habit. `auto` asks more as the individual matures."),
  reflect: z.boolean().default(true).describe("Let the session's model reflect while Pi is idle, so that habits grow."),
  idleDelayMs: milliseconds.min(0).default(300_000).describe("How long Pi must have been idle before that."),
  timeoutMs: milliseconds.min(100).default(120_000).describe("How long one reflection may take."),
});

/** From the least restricted to the most. */
export const PRIVACY_LEVELS = ["normal", "internal", "sensitive", "local-only"] as const;

const level = z.enum(PRIVACY_LEVELS);
const allowList = z.array(level.exclude(["local-only"]));
const name = z.string().trim().min(1);

/** `strictness.ts` says what is stricter for each of these keys. */
const privacy = z.object({
  enabled: z.boolean().default(true).describe("Check each request against these rules before it is sent."),
  redactSecrets: z
    .boolean()
    .default(true)
    .describe("Replace keys, tokens and passwords with placeholders for remote providers."),
  defaultClassification: level.default("normal").describe("The level of all text. Markers and paths only raise it."),
  paths: z
    .record(name.meta({ title: "Glob" }), level)
    .default({})
    .describe("The level of what tools read from the files that a glob matches. The highest match applies."),
  remoteDefaultAllowed: allowList
    .default(["normal", "internal"])
    .describe("The levels that a remote provider may receive, unless it has a list of its own."),
  remoteProviders: z
    .record(name.meta({ title: "Provider" }), allowList)
    .default({})
    .describe("The levels that a particular remote provider may receive."),
  localProviders: z
    .array(name)
    .default(["ollama", "llama.cpp", "llama-cpp", "lmstudio"])
    .describe("Providers that may receive everything, when their endpoint is on this machine or declared your own."),
  localEndpoints: z
    .array(z.url({ protocol: /^https?$/, error: "must be an address such as http://gpu-box:11434" }))
    .default([])
    .describe("Endpoints on other machines that you declare to be your own."),
});

const nativeContinuation = z.object({
  enabled: z.boolean().default(false).describe("Send OpenAI Responses only what is new since its last response."),
  allowProviderStorage: z
    .boolean()
    .default(false)
    .describe(
      "Consent to the provider storing requests and replies, which continuation needs. OpenAI keeps them 30 days or more.",
    ),
  profiles: z
    .array(modelPattern)
    .default(["openai/*"])
    .describe("The models that are continued, each as `*`, `provider/*` or `provider/model`."),
  maxStateAgeMs: milliseconds.min(1).default(1_800_000).describe("An older response is not continued from."),
  retryManagedReplay: z
    .boolean()
    .default(true)
    .describe("When the provider rejects a continued request, send the whole one in its place, once."),
});

const quality = z.object({
  enabled: z.boolean().default(false).describe("Record each call's quality counts while Pi is idle. No text is kept."),
  maxSamples: z.int().min(1).max(100_000).default(1000).describe("How many calls' counts are kept, over all sessions."),
});

const localKvReuse = z.object({
  enabled: z
    .boolean()
    .default(false)
    .describe("Reuse a local model's KV state only for an exact prefix. It needs an adapter with a port; Pi has none."),
});

const diagnostics = z.object({
  maxJournalBytes: z
    .int()
    .min(1_000_000)
    .default(500_000_000)
    .describe("The most disk that plan journals take. Past it, those of the sessions used longest ago are deleted."),
});

/** `plimsoll-config-v1`: the one source of the settings' types, defaults, validation and documentation. */
export const settingsSchema = z.object({
  enabled: z.boolean().default(true).describe("Turn the extension on or off as a whole."),
  privacy: privacy.prefault({}),
  context: context.prefault({}),
  modelAwareness: modelAwareness.prefault({}),
  retrieval: retrieval.prefault({}),
  ranking: ranking.prefault({}),
  project: project.prefault({}),
  memory: memory.prefault({}),
  persona: persona.prefault({}),
  compaction: compaction.prefault({}),
  artifacts: artifacts.prefault({}),
  nativeContinuation: nativeContinuation.prefault({}),
  quality: quality.prefault({}),
  localKvReuse: localKvReuse.prefault({}),
  diagnostics: diagnostics.prefault({}),
});

export type Settings = z.output<typeof settingsSchema>;

export const DEFAULT_SETTINGS: Settings = settingsSchema.parse({});
