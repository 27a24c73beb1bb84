import { join } from "node:path";
import { findProgram } from "./find-program.js";
import { fromRoot } from "./project.js";
import { isInstalled } from "./toolchain.js";

export const LLAMA_PREFIX = fromRoot(".toolchain/llama");

/** @returns {string | undefined} */
export function findLlamaServer() {
  if (!isInstalled(LLAMA_PREFIX)) return findProgram(["llama-server"]);
  return join(LLAMA_PREFIX, process.platform === "win32" ? "Library/bin/llama-server.exe" : "bin/llama-server");
}
