import { existsSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { findProgram } from "./find-program.js";
import { fail, fromRoot, run } from "./project.js";

const PREFIX = fromRoot(".toolchain/node24");
const NODE = join(PREFIX, process.platform === "win32" ? "node.exe" : "bin/node");
const FINISHED = ".finished";

/** @returns {boolean} */
export function thisNodeWillDo() {
  const [major = 0, minor = 0] = process.versions.node.split(".").map(Number);
  // Node 23 is left out: its early releases cannot run TypeScript, and our tools do not support it.
  return major >= 24 || (major === 22 && minor >= 19);
}

/**
 * A Node that is new enough, which is also put first on PATH.
 * @returns {string}
 */
export function ensureNode() {
  if (thisNodeWillDo()) return process.execPath;
  if (!isInstalled(PREFIX)) installNode();
  process.env.PATH = dirname(NODE) + delimiter + process.env.PATH;
  return NODE;
}

/** @returns {string | undefined} */
export function findConda() {
  return findProgram(["micromamba", "mamba", "conda"]) ?? process.env.MAMBA_EXE ?? process.env.CONDA_EXE;
}

/**
 * Puts a package from conda-forge into a folder, unless it is there. Returns whether it now is.
 * @param {string} conda
 * @param {string} prefix
 * @param {string} spec
 * @returns {boolean}
 */
export function installFromConda(conda, prefix, spec) {
  if (isInstalled(prefix)) return true;
  rmSync(prefix, { recursive: true, force: true });
  const create = ["create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  if (run(conda, [...create, spec], { stdio: ["ignore", "ignore", "inherit"] }) !== 0) return false;
  writeFileSync(join(prefix, FINISHED), "");
  return true;
}

/**
 * @param {string} prefix
 * @returns {boolean}
 */
export function isInstalled(prefix) {
  return existsSync(join(prefix, FINISHED));
}

/** @returns {void} */
function installNode() {
  const have = `This is Node ${process.versions.node}`;
  const conda = findConda();
  if (!conda) fail(`${have}. Install Node 24 (or 22.19+), or micromamba so that this command can fetch it.`);

  console.error(`${have}; getting Node 24 from conda-forge into .toolchain/`);
  if (!installFromConda(conda, PREFIX, "nodejs=24")) {
    fail(`${conda} could not get Node 24. Install Node 24 (or 22.19+) and run this again.`);
  }
}
