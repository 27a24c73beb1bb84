import type { Settings } from "@plimsoll/core/config/schema";
import { CONTEST_KINDS, type ContestKind } from "@plimsoll/core/ranking/contest";
import type { Condition } from "@plimsoll/core/ranking/gate";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { printable, table } from "../text/printable.ts";
import { modelPath, readModel, type Slot, type StoredModel } from "./model-file.ts";
import { standingOf } from "./ranking-in-force.ts";

export type SlotStatus = { path: string } & (
  | ({ state: "sound" } & Omit<StoredModel, "marks">)
  | { state: "missing" }
  | { state: "unusable"; cause: string }
);

export interface RankingStatus extends Record<Slot, SlotStatus> {
  mode: Settings["ranking"]["mode"];
  /** The one that plans follow. */
  order: "static" | "learned";
  notice: string | null;
}

export const KIND_NAMES: Record<ContestKind, string> = { block: "File text", excerpt: "Retrieved history" };

const MEANINGS: Record<RankingStatus["mode"], string> = {
  off: "Ranking is off: plans follow the static order.",
  shadow: "Ranking is shadow: plans follow the static order, and the trained model is compared with it.",
  active: "Ranking is active: plans follow the promoted model.",
};

export function rankingStatus(agentDir: string, mode: RankingStatus["mode"]): RankingStatus {
  const statusOf = (slot: Slot): SlotStatus => {
    const [file, path] = [readModel(agentDir, slot), modelPath(agentDir, slot)];
    if (file.state !== "sound") return { ...file, path };
    const { marks: _, ...model } = file.model;
    return { state: "sound", path, ...model };
  };
  const { weights, notice = null } = standingOf(agentDir, mode);
  const order = weights && mode === "active" ? "learned" : "static";
  return { mode, order, notice, trained: statusOf("trained"), promoted: statusOf("promoted") };
}

export function describeStatus({ mode, notice, trained, promoted }: RankingStatus): string {
  const tried = trained.state === "sound" && trained.conditions.length > 0;
  return [
    printable(notice ?? MEANINGS[mode]),
    "",
    ...describeSlot("Trained model", trained),
    ...describeSlot("Promoted model", promoted),
    ...(tried ? ["", "The trained model's last trial:", describeConditions(trained.conditions)] : []),
  ].join("\n");
}

export function describeConditions(conditions: Condition[]): string {
  return table(conditions, [
    { heading: "RESULT", cell: ({ passed }) => (passed ? "passed" : "FAILED") },
    { heading: "CONDITION", cell: ({ name }) => name },
    { heading: "FINDING", cell: ({ finding }) => finding },
  ]);
}

function describeSlot(name: string, slot: SlotStatus): string[] {
  if (slot.state !== "sound") return [printable(`${name}: ${slot.state === "missing" ? "none" : slot.cause}.`)];
  const kinds = CONTEST_KINDS.map((kind) => {
    const { useful, irrelevant, stated } = slot.labels[kind];
    const labels = `${whole(useful)} useful and ${whole(irrelevant)} irrelevant, ${whole(stated)} from feedback`;
    return `  ${KIND_NAMES[kind]}: ${labels}${slot.weights[kind] ? "" : "; too few, so its order stays static"}.`;
  });
  return [`${name}: from ${counted(slot.sessions, "session")}.`, ...kinds];
}
