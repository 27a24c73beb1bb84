import type { Change } from "@plimsoll/core/config/change";
import type { Addition, Edit, MemoryFilter, MemoryView, Outcome, RecordView, Removal } from "../memory/memory-views.ts";
import type { PrivacyPreview, PrivacyView, ReceivedPart, SecretsView } from "../privacy/privacy-views.ts";
import type { ReportFile, ReportOptions } from "../report/formats.ts";
import type { RetrievalView } from "../retrieval/retrieval-views.ts";
import type { SemanticStatus, Shortfall } from "../semantic/semantic-status.ts";
import type { SettingsView } from "../settings/settings-view.ts";
import type { SwitchesView, SwitchReport } from "../switches/switch-views.ts";
import type { CompactionRow, CompactionView } from "./compaction-views.ts";
import type { OverviewView, SearchHit, SessionRow, StatusView } from "./library-views.ts";
import type { CurveView, MissesView, QualityRequest, QualityView, Side } from "./quality-views.ts";
import type { JobProgress, ReplayView, Trial } from "./replay-views.ts";
import type { ContextView, CostView, ItemPart, SessionView } from "./session-views.ts";
import type { RowBody, TranscriptView } from "./transcript-views.ts";

/** `leafId` picks a branch by any entry that is on it; the default is the one that Pi would resume. */
interface BranchInput {
  key: string;
  leafId?: string;
}

/** A call, had it gone to `model`, which is `provider/id`. */
interface CallTo {
  key: string;
  call: number;
  model: string;
}

type NoInput = Record<string, never>;

/**
 * The whole API. Each query is `POST /api/<name>` with its input as JSON.
 * A failure has a status of 400 or above and the body `{ error: string }`.
 */
export interface Queries {
  status: { input: NoInput; output: StatusView };
  sessions: { input: NoInput; output: SessionRow[] };
  overview: { input: NoInput; output: OverviewView };
  search: { input: { text: string; key?: string; limit?: number }; output: SearchHit[] };
  /** Searches one session by meaning too. It has no hits if semantic retrieval is off, or falls short. */
  hybridSearch: { input: { text: string; of: string; limit: number }; output: Shortfall & { hits?: SearchHit[] } };
  /** A value that changes whenever a session's file does. Null once it is gone. */
  fileStamp: { input: { of: string }; output: string | null };
  /** Adds the bundled samples to the list. */
  openSamples: { input: NoInput; output: { keys: string[] } };
  /** The listed sessions' projects that are on this machine. */
  settingsProjects: { input: NoInput; output: { folder: string; keys: string[] }[] };
  /** The global settings or, given the key of any of a project's sessions, that project's. */
  settings: { input: { projectKey?: string }; output: SettingsView };
  /** `refusal` says why nothing was saved. */
  changeSetting: { input: { projectKey?: string; changes: Change[] }; output: { refusal: string | null } };
  /** Asking starts the download and the indexing that the settings call for. */
  semantic: { input: { retry?: boolean }; output: SemanticStatus };
  memory: { input: MemoryFilter; output: MemoryView };
  /** `of` is a row's key. Null once there is no such record. */
  memoryRecord: { input: { of: string }; output: RecordView | null };
  /** A value that changes whenever a memory journal does. */
  memoryStamp: { input: NoInput; output: string };
  /** For every session or, given the key of any of a project's sessions, for that project's. */
  addMemory: { input: Addition & { projectKey?: string }; output: Outcome };
  editMemory: { input: Edit; output: Outcome };
  /** Without `apply` it is a preview. */
  removeMemory: { input: { ids: string[]; apply: boolean }; output: Removal };
  exportMemory: { input: NoInput; output: ReportFile };
  session: { input: BranchInput; output: SessionView };
  /** What was left out can be most of the answer, so it is listed only `withLeftOut`. */
  context: { input: { key: string; call: number; withLeftOut?: boolean; trial?: Trial }; output: ContextView };
  item: { input: { key: string; call: number; itemKey: string; trial?: Trial }; output: ItemPart[] };
  /** A job: its answer is null if it was cancelled. Given the same `trial`, `context` and `item` show its calls. */
  replay: { input: { key: string; trial: Trial; jobId: string }; output: ReplayView | null };
  /** The models that a session can be replayed under. */
  replayModels: { input: { key: string }; output: { key: string; contextWindow: number }[] };
  /** Of a query that was given this `jobId` and has not yet answered. */
  jobProgress: { input: { id: string }; output: JobProgress | null };
  cancelJob: { input: { id: string }; output: { cancelled: boolean } };
  /** Jobs, as `replay` is. Their progress is in calls. */
  quality: { input: QualityRequest & { jobId: string }; output: QualityView | null };
  report: { input: QualityRequest & ReportOptions & { jobId: string }; output: ReportFile | null };
  qualityCurve: { input: { keys?: string[]; jobId: string }; output: CurveView | null };
  /** `of` is a session's key. */
  qualityMisses: { input: { of: string; side: Side; jobId: string }; output: MissesView | null };
  cost: { input: BranchInput; output: CostView };
  compactions: { input: BranchInput; output: CompactionRow[] };
  compaction: { input: BranchInput & { entryId: string }; output: CompactionView };
  switches: { input: BranchInput; output: SwitchesView };
  switchReport: { input: BranchInput & { entryId: string }; output: SwitchReport };
  whatIfSwitched: { input: CallTo; output: SwitchReport };
  privacy: { input: CallTo; output: PrivacyView };
  privacyItem: { input: CallTo & { itemKey: string }; output: ReceivedPart[] };
  privacyPreview: { input: { key: string }; output: PrivacyPreview };
  sentSecrets: { input: { key: string }; output: SecretsView };
  revealSecret: { input: { key: string; id: string }; output: { value: string } };
  /** What would be brought back at a call if `text` were the request. Without it, the call's own request is used. */
  retrieval: { input: BranchInput & { call: number; text?: string; trial?: Trial }; output: RetrievalView };
  transcript: { input: BranchInput; output: TranscriptView };
  /** The bodies of up to 200 rows of that branch, in the order asked. An id that names no row is left out. */
  transcriptBodies: { input: BranchInput & { entryIds: string[] }; output: RowBody[] };
}

export type QueryName = keyof Queries;
export type QueryInput<Name extends QueryName> = Queries[Name]["input"];
export type QueryOutput<Name extends QueryName> = Queries[Name]["output"];
