import { budgetFor, overridePatterns } from "@plimsoll/core/budget/budget";
import type { Plan } from "@plimsoll/core/planner/plan";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { facts, type Lines, type Subcommand } from "./subcommand.ts";

export const model: Subcommand = {
  summary: "The model's limits, shares, overrides and calibration",
  run({ session }): Lines {
    const [current, settings] = [session.adapter.currentModel(), session.settings()];
    const { window, outputReserve, margin, target, soft, hard, shares } = budgetFor(current, settings);
    const size = (tokens: number, meaning = ""): string =>
      `${whole(tokens).padStart(whole(window).length)}  ${meaning}`.trimEnd();
    const overrides = overridePatterns(current).flatMap((pattern) => {
      const values = Object.entries(settings.modelAwareness.overrides[pattern] ?? {});
      return values.length > 0 ? `${pattern} sets ${values.map((pair) => pair.join(" ")).join(", ")}` : [];
    });
    return [
      `${current.key} takes ${whole(window)} tokens, and a request may use ${whole(hard)}.`,
      "",
      ...facts([
        ["Reply reserve", size(outputReserve)],
        ["Safety margin", size(margin)],
        ["Hard limit", size(hard, "never exceeded")],
        ["Soft limit", size(soft, "above this a request is folded")],
        ["Target", size(target, "a fold stays under this, with at most:")],
        ["  your words", size(shares.userText)],
        ["  file text", size(shares.workingSet)],
        ["  summaries", size(shares.summaries)],
        ["  ledger", size(shares.ledger)],
        ["  conclusions", size(shares.conclusions)],
        ["  recent tail", size(shares.tail)],
        ["Retrieval", size(shares.retrieved, "the most that is brought back for one request")],
        ["Overrides", overrides.join("; then ") || "none"],
        ["Calibration", calibrationOf(session.managed.planner.calibration(current.key))],
      ]),
    ];
  },
};

function calibrationOf({ origin, samples }: Plan["calibration"]): string {
  if (origin === "cold") return "cold: no call to this model has reported its tokens yet";
  const calls = counted(samples, "call");
  return origin === "reused"
    ? `reused from earlier sessions, ${calls} in all`
    : `learned in this session from ${calls}`;
}
