import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { fail, fromRoot, run } from "./project.js";

const LIBC = existsSync("/etc/alpine-release") ? "musl" : "glibc";

/** @typedef {{ version?: string, link?: boolean, optional?: boolean, os?: string[], cpu?: string[], libc?: string[] }} Locked */

/**
 * Whether node_modules holds what the lock file names. npm's own record of that is not trusted: it outlives deleted
 * folders, and an old Node silently leaves out native packages that ask for a newer one.
 * @param {string} [root]
 * @returns {boolean}
 */
export function dependenciesAreCurrent(root = fromRoot()) {
  /** @type {Record<string, Locked>} */
  const packages = JSON.parse(readFileSync(join(root, "package-lock.json"), "utf8")).packages;
  return Object.entries(packages).every(([folder, locked]) => {
    if (!folder.includes("node_modules/") || !isNeededHere(locked)) return true;
    const manifest = join(root, folder, "package.json");
    return (
      existsSync(manifest) && (locked.link || JSON.parse(readFileSync(manifest, "utf8")).version === locked.version)
    );
  });
}

/**
 * Of the optional packages, only the native builds for this machine are needed.
 * @param {Locked} locked
 * @returns {boolean}
 */
function isNeededHere({ optional, os, cpu, libc }) {
  if (!optional) return true;
  if (!os?.includes(process.platform) || !cpu?.includes(process.arch)) return false;
  return !libc || libc.includes(LIBC);
}

/**
 * @param {string} node
 * @returns {void}
 */
export function ensureDependencies(node) {
  if (dependenciesAreCurrent()) return;
  console.error("Installing dependencies");
  // No dependency needs its install script, and our own `prepare` would call back into this.
  const args = ["ci", "--include=dev", "--include=optional", "--ignore-scripts", "--no-audit", "--no-fund"];
  const caller = process.env.npm_execpath ?? "";
  /** @type {import("node:child_process").SpawnSyncOptions} */
  const options = { stdio: ["ignore", "ignore", "inherit"], env: { ...process.env, npm_config_loglevel: "error" } };
  const status =
    basename(caller) === "npm-cli.js"
      ? run(node, [caller, ...args], options)
      : run("npm", args, { ...options, shell: process.platform === "win32" });
  if (status !== 0) fail("npm could not install the dependencies.");
}
