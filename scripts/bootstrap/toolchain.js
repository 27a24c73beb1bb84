import { existsSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { findProgram } from "./find-program.js";
import { fail, fromRoot, run } from "./project.js";

const PREFIX = fromRoot(".toolchain/node24");
const NODE = join(PREFIX, process.platform === "win32" ? "node.exe" : "bin/node");
const FINISHED = join(PREFIX, ".finished");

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
  if (!existsSync(FINISHED)) installNode();
  process.env.PATH = dirname(NODE) + delimiter + process.env.PATH;
  return NODE;
}

/** @returns {void} */
function installNode() {
  const have = `This is Node ${process.versions.node}`;
  const conda = findProgram(["micromamba", "mamba", "conda"]) ?? process.env.MAMBA_EXE ?? process.env.CONDA_EXE;
  if (!conda) fail(`${have}. Install Node 24 (or 22.19+), or micromamba so that this command can fetch it.`);

  console.error(`${have}; getting Node 24 from conda-forge into .toolchain/`);
  rmSync(PREFIX, { recursive: true, force: true });
  const create = ["create", "--yes", "--quiet", "--prefix", PREFIX, "--override-channels", "--channel", "conda-forge"];
  if (run(conda, [...create, "nodejs=24"], { stdio: ["ignore", "ignore", "inherit"] }) !== 0) {
    fail(`${conda} could not get Node 24. Install Node 24 (or 22.19+) and run this again.`);
  }
  writeFileSync(FINISHED, "");
}
