import { config } from "./config.ts";
import { model } from "./model.ts";
import { off, on, status } from "./state.ts";
import type { Subcommand } from "./subcommand.ts";

/** What `/context` can do, in the order that help lists it. */
export const SUBCOMMANDS: Record<string, Subcommand> = {
  status,
  model,
  off,
  on,
  config,
};
