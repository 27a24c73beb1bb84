import { isSemantic, type Profile, profileOf } from "@plimsoll/core/semantic/profile";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import type { SessionRow } from "../api/library-views.ts";
import { Lane } from "../workers/lane.ts";
import { CELL, type SemanticStatus } from "./semantic-status.ts";

/** Others are embedded when they are first searched. */
const RECENT_SESSIONS = 20;

interface SetupOptions {
  agentDir: string;
  env: Record<string, string | undefined>;
  workerFile: string | URL;
  /** The newest first. */
  sessions(): Promise<SessionRow[]>;
}

interface Attempt {
  key: string;
  lane: Lane;
  cells: Float64Array;
  total: number;
  outcome?: SemanticStatus;
}

/** Gets semantic retrieval ready, on a thread that exists only meanwhile. */
export class SemanticSetup {
  readonly #options: SetupOptions;
  readonly #files: SettingsFiles;
  #attempt: Attempt | undefined;

  constructor(options: SetupOptions) {
    this.#options = options;
    this.#files = new SettingsFiles(options.agentDir, undefined);
  }

  /** Asking starts, or stops, whatever the settings now call for. A failure stands until `retry`. */
  status(retry = false): SemanticStatus {
    const { settings } = this.#files.current();
    const key = JSON.stringify([isSemantic(settings), settings.retrieval.embedding, settings.privacy]);
    if (retry || this.#attempt?.key !== key) void this.stop();
    if (!isSemantic(settings)) return { state: "off" };
    let profile: Profile;
    try {
      profile = profileOf(settings);
    } catch (error) {
      return { state: "refused", message: (error as Error).message };
    }
    this.#attempt ??= this.#start(key, profile);
    const { cells, total, outcome } = this.#attempt;
    const { name } = profile.source;
    const cell = (place: keyof typeof CELL): number => cells[CELL[place]] ?? 0;
    if (outcome) return outcome;
    if (cell("isOpen")) return { state: "indexing", name, done: cell("indexed"), total };
    if (cell("downloaded")) return { state: "downloading", name, done: cell("downloaded"), total: cell("size") };
    return { state: "loading", name };
  }

  async stop(): Promise<void> {
    const attempt = this.#attempt;
    this.#attempt = undefined;
    await attempt?.lane.stop();
  }

  #start(key: string, { source, isRemote }: Profile): Attempt {
    const { agentDir, env, workerFile, sessions } = this.#options;
    const cells = new Float64Array(new SharedArrayBuffer(Object.keys(CELL).length * Float64Array.BYTES_PER_ELEMENT));
    const attempt: Attempt = { key, lane: new Lane(workerFile), cells, total: 0 };
    const prepare = async (): Promise<SemanticStatus> => {
      // A remote provider is sent only the sessions that are used.
      const paths = isRemote ? [] : (await sessions()).slice(0, RECENT_SESSIONS).map(({ path }) => path);
      attempt.total = paths.length;
      const count = await attempt.lane.run("prepareSemantics", { source, paths, cells, agentDir, env });
      return { state: "ready", name: source.name, isRemote, sessions: count };
    };
    void prepare()
      .catch(({ message }: Error): SemanticStatus => ({ state: "failed", message }))
      .then((outcome) => {
        attempt.outcome = outcome;
        return attempt.lane.stop();
      });
    return attempt;
  }
}
