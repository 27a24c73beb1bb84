import type { Settings } from "@plimsoll/core/config/schema";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import type { Catalogue } from "@plimsoll/pi/catalogue/catalogue";
import { analysisForScoring } from "../quality/session-score.ts";
import type { SessionAnalysis } from "../session/session-analysis.ts";
import { marksOf } from "./session-marks.ts";

/** What training and a trial are given. */
export interface RankingRun {
  agentDir: string;
  catalogue: Catalogue;
  limits: Settings["ranking"];
  paths: readonly string[];
  /** The user named them, so all are used and one that cannot be is an error. Otherwise they are in order of preference. */
  named: boolean;
  onProgress?(done: number, total: number): void;
}

export interface RunSession {
  analysis: SessionAnalysis;
  /** Those in force in its folder. */
  settings: Settings;
  marks: number[];
}

/** However large the archive, so many files are opened, and so many sessions and calls replayed. */
const MOST = { opened: 200, sessions: 40, calls: 8000 };

function mostSessions({ paths, named }: RankingRun): number {
  return named ? paths.length : Math.min(paths.length, MOST.sessions);
}

/** The sessions that `accepts` takes, one in memory at a time. A fork or a copy of an earlier one is left out. */
export function* sessionsOf(run: RankingRun, accepts = (_session: RunSession): boolean => true): Generator<RunSession> {
  const { agentDir, catalogue, paths, named, onProgress } = run;
  const seen = new Set<number>();
  let [sessions, calls] = [0, 0];
  for (const path of named ? paths : paths.slice(0, MOST.opened)) {
    if (!named && (sessions >= MOST.sessions || calls >= MOST.calls)) return;
    onProgress?.(sessions, mostSessions(run));
    const analysis = analysisForScoring(path, catalogue, agentDir);
    const { read } = analysis.session;
    const { settings } = new SettingsFiles(agentDir, read.header?.cwd || undefined).current();
    const session = { analysis, settings, marks: marksOf(analysis.session) };
    if (!accepts(session) || session.marks.some((mark) => seen.has(mark))) continue;
    for (const mark of session.marks) seen.add(mark);
    [sessions, calls] = [sessions + 1, calls + analysis.session.calls.length];
    yield session;
  }
}
