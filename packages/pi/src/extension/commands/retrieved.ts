import { textOf } from "@plimsoll/core/history/message";
import { manifestOf } from "@plimsoll/core/planner/manifest";
import { countTokens } from "@plimsoll/core/tokens/calibration";
import { sum } from "@plimsoll/core/usage/apportion";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { printable } from "@plimsoll/engine/text/printable";
import type { Lines, Subcommand } from "./subcommand.ts";

export const retrieved: Subcommand = {
  summary: "The folded history that was brought back for your requests",
  run({ session }): Lines {
    const { planner } = session.managed;
    const request = planner.lastRequest();
    if (!request?.layout.fold) return ["Nothing is folded, so there is nothing to bring back."];
    const { record, layout, length } = request;
    const { sent } = manifestOf(planner.branch(), layout, record.model, length);
    const texts = sent.flatMap(({ section, message }) => (section === "retrieved" ? textOf(message) : []));
    if (texts.length === 0) {
      const { exact, fts } = session.settings().retrieval;
      const isOn = (exact || fts) && record.budget.shares.retrieved !== 0;
      return [isOn ? "No request since the last fold needed any folded history." : "Retrieval is turned off."];
    }
    const { calibration } = planner.calibration(record.model);
    const tokens = sum(texts.map((text) => countTokens(text, calibration)));
    return [
      `The last call held ${counted(texts.length, "retrieved excerpt")}, of about ${whole(tokens)} tokens.`,
      ...texts.flatMap((text) => ["", ...text.split(/\r?\n/).map(printable)]),
    ];
  },
};
