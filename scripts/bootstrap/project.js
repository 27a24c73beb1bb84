// Everything in this folder is plain JavaScript with no dependencies: it runs before there is a Node that reads TypeScript.
import { spawnSync } from "node:child_process";
import { dirname, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/**
 * @param {string[]} segments
 * @returns {string}
 */
export function fromRoot(...segments) {
  return resolve(dirname(fileURLToPath(import.meta.url)), "../..", ...segments);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/**
 * Runs a program in the project's root, and returns its exit status.
 * @param {string} program
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 * @returns {number}
 */
export function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: fromRoot(), stdio: "inherit", ...options });
  if (error) console.error(`Could not run ${program}: ${error.message}`);
  return status ?? 1;
}
