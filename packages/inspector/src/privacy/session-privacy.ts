import type { Settings } from "@plimsoll/core/config/schema";
import { PlanJournal } from "@plimsoll/core/planner/journal";
import type { JournalRecord } from "@plimsoll/core/planner/records";
import type { Clearance, Policy } from "@plimsoll/core/privacy/destination";
import type { PrivacyFilter } from "@plimsoll/core/privacy/filter";
import type { FilteredHistory } from "@plimsoll/core/privacy/filtered-history";
import type { Receipt } from "@plimsoll/core/privacy/provenance";
import type { SecretMatch, SecretScanner } from "@plimsoll/core/privacy/secrets";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import { readJournal } from "@plimsoll/engine/plans/journal-file";
import { secretScanner } from "@plimsoll/engine/privacy/secret-scanner";
import { journalPathsOf } from "../managed/journal-files.ts";
import { recordedClearance, recordedFilter } from "../managed/recorded-filter.ts";
import { RecordedHistory } from "../managed/recorded-history.ts";
import { storedWordsOf } from "../managed/stored-words.ts";
import type { AnalysedCall } from "../session/call-analysis.ts";
import type { EntryRecord } from "../session/open-session-records.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";
import { SessionSecrets } from "./session-secrets.ts";

/** It holds a session's whole text, so only the last one is kept. */
let latest: SessionPrivacy | undefined;

export function privacyOf(analysis: SessionAnalysis, agentDir: string): SessionPrivacy {
  if (latest?.analysis !== analysis) latest = new SessionPrivacy(analysis, agentDir);
  latest.follow();
  return latest;
}

/** The privacy rules in force, applied to a recorded session. */
export class SessionPrivacy {
  readonly analysis: SessionAnalysis;
  readonly secrets: SessionSecrets;
  readonly cwd: string;
  /** What the extension recorded of this session's calls. */
  records: readonly JournalRecord[] = [];
  readonly agentDir: string;
  readonly #files: SettingsFiles;
  readonly #history: RecordedHistory;
  readonly #filter: PrivacyFilter;
  #journal = new PlanJournal();
  #read: object | undefined;

  constructor(analysis: SessionAnalysis, agentDir: string) {
    const { session } = analysis;
    const scanner = remembering(secretScanner(agentDir));
    [this.analysis, this.agentDir, this.cwd] = [analysis, agentDir, session.read.header?.cwd ?? ""];
    this.secrets = new SessionSecrets(session, scanner);
    this.#files = new SettingsFiles(agentDir, this.cwd || undefined);
    this.#history = new RecordedHistory(session);
    this.#filter = recordedFilter(session, scanner, () => this.#journal);
  }

  get settings(): Settings {
    return this.#files.current().settings;
  }

  follow(): void {
    const { session } = this.analysis;
    if (this.#read === session.read) return;
    this.secrets.follow();
    this.records = journalPathsOf(session, this.agentDir).flatMap(readJournal);
    this.#journal = new PlanJournal(this.records);
    this.#read = session.read;
  }

  /** A journal to plan on from, which stores nothing. */
  resumableJournal(): PlanJournal {
    return new PlanJournal(this.records, undefined, storedWordsOf(this.analysis.session, this.agentDir));
  }

  clearance(model: string): Clearance {
    return recordedClearance(model, this.analysis.catalogue, this.settings);
  }

  /** The history after a path, as a policy lets it out. The next call may change the object. */
  filtered(path: readonly EntryRecord[], policy: Policy): FilteredHistory {
    return this.#filter.apply(this.#history.after(path, path.length).snapshot(), policy);
  }

  /** How a call was filtered when it was made, if it was. */
  receiptOf({ record }: AnalysedCall): Receipt | undefined {
    const { tree } = this.analysis.session;
    let before = tree.get(record.parentId ?? "");
    while (before && (before.role === null || before.role === "system")) before = tree.get(before.parentId ?? "");
    return this.#journal.call(record.startedAt, before?.id ?? "")?.privacy;
  }

  /** The entries before a call. */
  pathBefore({ record }: AnalysedCall): EntryRecord[] {
    return this.analysis.session.tree.pathTo(record.id).slice(0, -1);
  }
}

/** The history is read again for each earlier call that is chosen, as new objects with the same text. */
function remembering(scanner: SecretScanner): SecretScanner {
  const known = new Map<string, SecretMatch[]>();
  return {
    digest: scanner.digest,
    find(text): SecretMatch[] {
      const matches = known.get(text) ?? scanner.find(text);
      known.set(text, matches);
      return matches;
    },
  };
}
