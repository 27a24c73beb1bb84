import { applyTyped } from "@plimsoll/core/config/typed-settings";
import { SettingsFiles } from "@plimsoll/engine/config/settings-files";
import type { Side } from "../api/quality-views.ts";
import type { Contender } from "./branch-scores.ts";

/** Lays each side's settings over those in force in a folder. Throws if one is mistaken. */
export function contendersIn(agentDir: string, cwd: string | undefined, sides: readonly Side[]): Contender[] {
  const inForce = new SettingsFiles(agentDir, cwd || undefined).current().settings;
  return sides.map((side) => {
    if (side.kind === "recorded") return { kind: "recorded" };
    const { model, set = [], cacheNeverExpires = false } = side;
    return { kind: "replay", model, cacheNeverExpires, settings: applyTyped(inForce, set) };
  });
}
