import { DEFAULT_SETTINGS } from "@plimsoll/core/config/schema";
import { argumentsText } from "@plimsoll/core/history/argument-values";
import { isSent } from "@plimsoll/core/history/branch";
import { replacementsOf } from "@plimsoll/core/history/edit-arguments";
import { type Message, textOf, toolCallsOf } from "@plimsoll/core/history/message";
import { pageTokensFor } from "@plimsoll/core/recall/pages";
import { recall } from "@plimsoll/core/recall/recall";
import { type ReplayedCall, replay } from "@plimsoll/core/replay/replay";
import { COLD_CALIBRATION, tokensOf } from "@plimsoll/core/tokens/calibration";
import { Workspace } from "@plimsoll/core/working-set/workspace";
import { recordedCalls } from "@plimsoll/inspector/replay/branch-replay";
import { OpenSessions } from "@plimsoll/inspector/session/open-session";

/** Text that a recorded call went on to use, which the history had and the planned request did not. */
export interface Miss {
  /** Whether the first page of `context_recall` has it, when asked so. */
  byPath: boolean;
  byName: boolean;
}

const PRICES = { input: 1, output: 5, cacheRead: 0.1, cacheWrite: 1.25 };

function plainText(message: Message): string {
  return [textOf(message), ...toolCallsOf(message).map((call) => argumentsText(call.arguments))].join("\n");
}

export function* missesIn(path: string, contextWindow: number): Generator<Miss> {
  const session = new OpenSessions().open(path);
  const workingDirectory = session.read.header?.cwd ?? "";
  const calls = replay(recordedCalls(session, session.tree.branchThrough(undefined)), {
    workingDirectory,
    settings: DEFAULT_SETTINGS,
    recordedModel: (key) => ({ key, contextWindow, acceptsImages: true, prices: PRICES }),
    countRequest: (_, measure) => tokensOf(measure, COLD_CALIBRATION),
    cacheExpires: false,
  });
  let workspace: Workspace | undefined;
  for (const call of calls) {
    if (workspace?.branch !== call.branch) workspace = new Workspace(call.branch, workingDirectory);
    if (call.plan.layout.fold) yield* missesOf(call, workspace.catchUp());
  }
}

/** An edit needs each line that it replaces, and any call its path. The first that is missing is asked for. */
function* missesOf({ recorded, branch, plan, parts }: ReplayedCall, workspace: Workspace): Generator<Miss> {
  const sent = parts().map(({ message }) => plainText(message));
  const isMissing = (text: string): boolean =>
    !sent.some((part) => part.includes(text)) &&
    branch.messages.some((message) => isSent(message) && plainText(message).includes(text));
  const firstPage = (query: string): string =>
    query ? textOf({ content: recall(workspace, { query }, pageTokensFor(plan.budget)) }) : "";

  for (const { arguments: values } of toolCallsOf(recorded)) {
    const path = typeof values.path === "string" ? values.path : "";
    const lines = replacementsOf(values).flatMap(({ oldText }) => oldText.split("\n").filter((line) => line.trim()));
    for (const missing of [lines.find(isMissing), [path].find(isMissing)]) {
      if (!missing) continue;
      const [name = ""] = (missing.match(/[\p{L}_][\p{L}\p{N}_]*/gu) ?? []).toSorted((a, b) => b.length - a.length);
      yield { byPath: firstPage(path).includes(missing), byName: firstPage(name).includes(missing) };
    }
  }
}
