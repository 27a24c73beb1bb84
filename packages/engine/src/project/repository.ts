import { execFileSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { devNull, homedir } from "node:os";
import { dirname, join, sep } from "node:path";

const GIT_TIMEOUT_MS = 60_000;
const LONGEST_LISTING_BYTES = 256_000_000;

/** Why a folder is no project to index, as a clause. It runs nothing. */
export function whyNoProject(folder: string, home: string = homedir()): string | undefined {
  const realHome = existsSync(home) ? realpathSync.native(home) : home;
  const isTooWide = (path: string): boolean => dirname(path) === path || (realHome + sep).startsWith(path + sep);
  const root = realpathSync.native(folder);
  if (isTooWide(root)) return "it is your home directory, a folder above that, or a filesystem root";
  for (let path = root; !isTooWide(path); path = dirname(path)) if (existsSync(join(path, ".git"))) return undefined;
  return "it is not in a Git repository of its own";
}

/** Git's tracked files under a folder, and then its unignored ones. No program that the repository names is run. */
export function listRepository(root: string): { path: string; isTracked: boolean }[] {
  const { GIT_DIR: _dir, GIT_WORK_TREE: _tree, GIT_INDEX_FILE: _index, ...inherited } = process.env;
  const inert = ["--no-optional-locks", "-c", "core.fsmonitor=", "-c", `core.hooksPath=${devNull}`];
  const list = (...which: string[]): string[] => {
    const listing = execFileSync("git", ["-C", root, ...inert, "ls-files", "-z", ...which], {
      // Windows looks for a program in the working directory first.
      cwd: import.meta.dirname,
      // A partial clone would otherwise fetch what it lacks, through a command of its own choosing.
      env: { ...inherited, GIT_NO_LAZY_FETCH: "1", GIT_ALLOW_PROTOCOL: "none" },
      encoding: "utf8",
      stdio: ["ignore", "pipe", "pipe"],
      timeout: GIT_TIMEOUT_MS,
      maxBuffer: LONGEST_LISTING_BYTES,
      windowsHide: true,
    });
    // A file in conflict is listed once for each side.
    return [...new Set(listing.split("\0"))].filter((path) => path !== "");
  };
  try {
    return [
      ...list("--cached").map((path) => ({ path, isTracked: true })),
      ...list("--others", "--exclude-standard").map((path) => ({ path, isTracked: false })),
    ];
  } catch (error) {
    const { stderr, message } = error as Error & { stderr?: string };
    throw new Error(`git could not list the files: ${stderr?.trim() || message}`);
  }
}
