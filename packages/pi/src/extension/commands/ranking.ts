import { handleOf } from "@plimsoll/core/history/branch";
import { positionsOf } from "@plimsoll/core/recall/handles";
import { counted, whole } from "@plimsoll/core/usage/figures";
import { describeStatus, KIND_NAMES, rankingStatus } from "@plimsoll/engine/ranking/ranking-status";
import { FEEDBACK_LABELS, RANKING_FEEDBACK, type StoredFeedback } from "../../session/ranking-feedback.ts";
import type { Invocation, Lines, Subcommand } from "./subcommand.ts";

const USAGE = "[feedback useful|irrelevant HANDLE]";

export const ranking: Subcommand = {
  summary: "The learned order beside the static one, or tell it what was useful",
  usage: USAGE,
  choices: ["feedback"],
  run(invocation): Lines {
    const [action] = invocation.words;
    if (action === undefined) return report(invocation);
    if (action === "train" || action === "promote") throw new Error(`Run \`plimsoll ranking ${action}\` in a shell.`);
    return storeFeedback(invocation);
  },
};

function report({ session }: Invocation): Lines {
  const status = rankingStatus(session.agentDir, session.settings().ranking.mode);
  if (status.mode === "off" || status.notice) return [describeStatus(status)];
  const compared = [...session.managed.ranking.comparisons].map(
    ([kind, { choices, differing, shared, others, static: all }]) =>
      `${KIND_NAMES[kind]}: the orders differed in ${whole(differing)} of ${counted(choices, "choice")}. The model took ${whole(shared)} of the static order's ${whole(all)}, and ${counted(others, "other")}.`,
  );
  return [describeStatus(status), "", ...(compared.length > 0 ? compared : ["Nothing has been ranked yet."])];
}

function storeFeedback({ session, pi, words: [action, word, handle, ...rest] }: Invocation): Lines {
  const label = FEEDBACK_LABELS.find((known) => known === word);
  if (action !== "feedback" || !label || !handle || rest.length > 0)
    throw new Error(`Usage: /context ranking ${USAGE}`);
  const branch = session.managed.planner.branch();
  const positions = positionsOf(branch, handle);
  for (const at of positions) pi.appendEntry<StoredFeedback>(RANKING_FEEDBACK, { entryId: branch.at(at).id, label });
  return [
    `Stored ${positions.map(handleOf).join(", ")} as ${label}. It counts at the next \`plimsoll ranking train\`, where that text was a candidate.`,
  ];
}
