import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";

/** A user's folders, outside the checkout. */
export interface Home {
  path: string;
  agentDir: string;
  /** The caller's, for npm's settings and proxies, but without what `npm run` adds or what leads to their own Pi. */
  env: NodeJS.ProcessEnv;
  /** Returns what the program printed. If it fails, the error holds that too. */
  run(program: string, args: string[], cwd?: string): Promise<string>;
}

const NOT_INHERITED = /^(?:npm_(?!config_)|npm_config_local_prefix$|INIT_CWD$|NODE_PATH$|PI_|PLIMSOLL_)/i;

function homeAt(path: string): Home {
  const agentDir = join(path, "agent");
  mkdirSync(agentDir);
  const folders = (process.env.PATH ?? "").split(delimiter);
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !NOT_INHERITED.test(name))),
    PATH: folders.filter((folder) => !folder.endsWith(join("node_modules", ".bin"))).join(delimiter),
    PI_CODING_AGENT_DIR: agentDir,
    PI_TELEMETRY: "0",
    PI_SKIP_VERSION_CHECK: "1",
    npm_config_audit: "false",
    npm_config_fund: "false",
    npm_config_update_notifier: "false",
  };
  const run: Home["run"] = (program, args, cwd = path) =>
    promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 }).then(
      ({ stdout }) => stdout,
      (error) => Promise.reject(new Error(`${error.message}${error.stdout}`)),
    );
  return { path, agentDir, env, run };
}

export async function withHome<Result>(work: (home: Home) => Promise<Result>): Promise<Result> {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "plimsoll-check-")));
  try {
    return await work(homeAt(path));
  } finally {
    rmSync(path, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Each check has a home of its own, and all run, so that one run shows every failure. */
export async function runChecks(checks: [name: string, check: (home: Home) => Promise<void>][]): Promise<void> {
  for (const [name, check] of checks) {
    try {
      await withHome(check);
      console.log(`ok      ${name}`);
    } catch (error) {
      console.log(`FAILED  ${name}\n${(error as Error).message}`);
      process.exitCode = 1;
    }
  }
}
