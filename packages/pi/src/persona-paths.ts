import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Settings } from "@plimsoll/core/config/schema";
import { expand } from "./locations.ts";

/** A relative path starts at Pi's agent directory, never at a project. An undefined core is the default one. */
export function personaPaths(
  { root, core }: Settings["persona"],
  agentDir: string,
): { root: string; core: string | undefined } {
  const locate = (path: string): string => resolve(agentDir, expand(path, homedir()));
  return { root: locate(root || "plimsoll/data/persona"), core: core ? locate(core) : undefined };
}
