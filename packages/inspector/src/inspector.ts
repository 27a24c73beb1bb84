import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { fileURLToPath } from "node:url";
import { agentDir as agentDirIn } from "@plimsoll/pi/locations";
import { createHandler, type Handlers } from "./api/handler.ts";
import type { SearchHit, SessionRow } from "./api/library-views.ts";
import type { QueryInput, QueryOutput } from "./api/queries.ts";
import { Follower } from "./library/follower.ts";
import { Library } from "./library/library.ts";
import { type Shelf, sessionKey } from "./library/listed-session.ts";
import { SavedTimelines, stampOf } from "./library/saved-timelines.ts";
import { memoryQueries } from "./memory/memory-queries.ts";
import type { Archive } from "./quality/archive-scores.ts";
import { SemanticSetup } from "./semantic/semantic-setup.ts";
import { settingsQueries } from "./settings/settings-queries.ts";
import { type JobCells, Jobs } from "./workers/jobs.ts";
import { Lane } from "./workers/lane.ts";
import type { SessionTarget } from "./workers/session-queries.ts";

const DEFAULT_HITS = 50;

export interface InspectorOptions {
  /** Pi's variables in it choose the folders. */
  env: Record<string, string | undefined>;
  cwd: string;
  /** Defaults to the user's. */
  home?: string;
  /** `workers/worker.ts`, or its bundle. */
  workerFile: string | URL;
  rendererDir: string;
  samplesDir: string;
}

export interface OpenedPath {
  /** The sessions found there. */
  keys: string[];
  /** The renderer's address for them: the session if there is just one, else the list. */
  hash: string;
}

export interface Inspector {
  /** The API and the renderer's files. It checks no credentials: that is for the host. */
  fetch(request: Request): Promise<Response>;
  /** Adds a file or folder that the user opened. Rejects, naming the cause, if it holds no session file. */
  openPath(path: string): Promise<OpenedPath>;
  close(): Promise<void>;
}

/** Starts indexing in the background. The calling thread neither parses a session nor waits on SQLite. */
export function createInspector(options: InspectorOptions): Inspector {
  const { workerFile, samplesDir, cwd, home = homedir() } = options;
  // A thread for each kind of work, so that a slow one holds up no other.
  const reader = new Lane(workerFile);
  const indexer = new Lane(workerFile);
  const sessionReader = new Lane(workerFile);
  const scorer = new Lane(workerFile);
  const memoryKeeper = new Lane(workerFile);
  const follower = new Follower();
  const jobs = new Jobs();
  const around = { env: { ...options.env }, cwd, home };
  const agentDir = agentDirIn(around);
  const library = new Library({
    around,
    workerFile,
    samplesDir,
    reader,
    indexer,
    onProgress: (progress) => follower.report(progress),
  });
  // These also start the two threads that the first screens need. A fault in either comes back from the queries.
  const scanned = library.scan(reader).catch(() => {});
  sessionReader.run("prepareSessionQueries", agentDir).catch(() => {});
  const following = scanned.then(() => follower.follow(library));
  const timelines = new SavedTimelines(library.database, workerFile);
  const saving = follower.caughtUp
    .then(async () => timelines.update(await sessions(), (key) => library.find(key)))
    // Without them, sessions only open more slowly.
    .catch(() => {});

  async function shelf(): Promise<Shelf> {
    await scanned;
    return library.shelf;
  }

  async function sessions(): Promise<SessionRow[]> {
    return reader.run("sessions", await shelf());
  }

  async function target(key: string): Promise<SessionTarget> {
    const found = library.find(key) ?? (await scanned.then(() => library.find(key)));
    if (!found || !existsSync(found.path)) {
      throw new RangeError("That session is not listed. Its file may have been moved or deleted.");
    }
    return found;
  }

  /** Totals wait for the list, so that they leave no session out. */
  async function archive(job: JobCells): Promise<Archive> {
    await follower.listed();
    return {
      shelf: library.shelf,
      agentDir,
      workerFile: workerFile instanceof URL ? fileURLToPath(workerFile) : workerFile,
      job,
    };
  }

  function quality({ jobId, ...request }: QueryInput<"quality">): Promise<QueryOutput<"quality">> {
    return jobs.run(jobId, async (job) => scorer.run("qualityView", await archive(job), request));
  }

  async function openPath(path: string): Promise<OpenedPath> {
    const files = library.open(path);
    // It is about to be shown, and can be read while it is listed and the page loads.
    if (files.length === 1) sessionReader.run("prepareSessionQueries", agentDir, files[0]?.path).catch(() => {});
    // A session can be read even when the index cannot be written.
    await library.listFirst(files).catch(() => {});
    follower.wake();
    const keys = files.map((file) => sessionKey(file.path));
    return { keys, hash: keys.length === 1 ? `#/session/${keys[0]}` : "#/" };
  }

  const semantic = new SemanticSetup({ agentDir, env: around.env, workerFile, sessions });

  const handlers: Handlers = {
    library: {
      status: () => ({ ...library.status, ...follower.status }),
      sessions,
      overview: async () => reader.run("overview", await shelf()),
      async search({ text, key, limit = DEFAULT_HITS }): Promise<SearchHit[]> {
        const all = await shelf();
        return reader.run("search", key ? { ...all, paths: [(await target(key)).path] } : all, text, limit);
      },
      async hybridSearch({ text, of, limit }): Promise<QueryOutput<"hybridSearch">> {
        const session = { ...(await target(of)), env: around.env };
        const { likenesses, ...shortfall } = await sessionReader.run("searchLikenesses", session, text);
        const only = { ...(await shelf()), paths: [session.path] };
        return { hits: likenesses && (await reader.run("search", only, text, limit, likenesses)), ...shortfall };
      },
      fileStamp({ of }): string | null {
        const found = library.find(of);
        return found && stampOf(found.path);
      },
      openSamples: async () => ({ keys: (await openPath(samplesDir)).keys }),
      semantic: ({ retry }) => semantic.status(retry),
      jobProgress: ({ id }) => jobs.progress(id),
      cancelJob: ({ id }) => ({ cancelled: jobs.cancel(id) }),
      quality,
      async report({ format, titles, ...request }): Promise<QueryOutput<"report">> {
        const view = await quality(request);
        return view && (await import("./report/report-file.ts")).reportFile(view, { format, titles });
      },
      qualityCurve: ({ jobId, keys }) =>
        jobs.run(jobId, async (job) => scorer.run("curveView", await archive(job), keys)),
      qualityMisses: ({ jobId, of, side }) =>
        jobs.run(jobId, async (job) => scorer.run("missesView", { ...(await target(of)), job }, side)),
      ...memoryQueries({ agentDir, lane: memoryKeeper, shelf, sessions }),
      ...settingsQueries(agentDir, sessions),
    },
    async session(name, input): Promise<string> {
      const isFirstScreen = name === "session" && Object.keys(input).length === 1;
      const saved = isFirstScreen ? await timelines.read(await target(input.key)) : null;
      if (saved) return saved;
      const answer = async (job?: JobCells): Promise<string> =>
        sessionReader.run("answerSessionQuery", name, input, { ...(await target(input.key)), env: around.env, job });
      return "jobId" in input ? jobs.run(input.jobId, answer) : answer();
    },
  };

  return {
    fetch: createHandler(handlers, options.rendererDir),
    openPath,
    async close(): Promise<void> {
      follower.stop();
      await Promise.all([
        library.stopHelpers(),
        reader.stop(),
        indexer.stop(),
        sessionReader.stop(),
        scorer.stop(),
        memoryKeeper.stop(),
        timelines.stop(),
      ]);
      await Promise.all([following, saving, semantic.stop()]);
    },
  };
}
