import { continuation } from "../continuation/command.ts";
import { memory } from "../memory/memory-command.ts";
import { pin, pins, unpin } from "../memory/pin-commands.ts";
import { persona, shares } from "../persona/commands.ts";
import { project } from "../project/command.ts";
import { adapter } from "./adapter.ts";
import { artifacts, health, rebuildIndex } from "./cache.ts";
import { compaction, compactPreview, summaries } from "./compaction.ts";
import { config } from "./config.ts";
import { excluded, explain, included, manifest, tokens } from "./last-call.ts";
import { model } from "./model.ts";
import { open } from "./open.ts";
import { privacy } from "./privacy.ts";
import { quality } from "./quality.ts";
import { ranking } from "./ranking.ts";
import { retrieved } from "./retrieved.ts";
import { fold, off, on, status } from "./state.ts";
import type { Subcommand } from "./subcommand.ts";

/** What `/context` can do, under the headings and in the order that help lists it. */
export const SUBCOMMANDS: Record<string, Record<string, Subcommand>> = {
  "The last call": { status, tokens, included, excluded, explain, retrieved, shares, manifest },
  Steering: { fold, off, on, config, open },
  "Pins and memory": { pin, pins, unpin, memory, persona },
  "The model": { model, privacy, continuation },
  "History and files": { compaction, "compact-preview": compactPreview, summaries, artifacts, project, ranking },
  Checks: { quality, health, adapter, "rebuild-index": rebuildIndex },
};
