import type { Budget } from "../budget/budget.ts";
import type { Settings } from "../config/schema.ts";
import type { CountTokens } from "../fold/excerpt.ts";
import { type Addition, type Section, sizeOf } from "../fold/fold.ts";
import { lastReplyAt } from "../fold/tail.ts";
import { argumentsText } from "../history/argument-values.ts";
import { isSent } from "../history/branch.ts";
import type { Message } from "../history/message.ts";
import { textOf, toolCallsOf } from "../history/message.ts";
import { once } from "../history/once.ts";
import { textOfRope } from "../history/quote.ts";
import type { LikenessOf } from "../retrieval/fusion.ts";
import type { HistoryDocument } from "../retrieval/history-index.ts";
import { type Calibration, countTokens } from "../tokens/calibration.ts";
import type { Workspace } from "../working-set/workspace.ts";
import type { Layout } from "./layout.ts";
import { requestParts } from "./request.ts";

/** A call that is about to be made, once it is known whether it folds. */
export interface Draft {
  workspace: Workspace;
  layout: Layout;
  requestTokens: number;
  budget: Budget;
  calibration: Calibration;
  settings: Settings;
  /** How close in meaning the history is to the new request, if the runtime found that out in time. */
  likeness?: LikenessOf<HistoryDocument>;
}

/** What a source is told. `requestTokens` and `shownTexts` take in what the sources before it have added. */
export interface Occasion extends Draft {
  count: CountTokens;
  /** The text of the user's message, if this is the first call that it is planned for. */
  newRequest: string | undefined;
  /** All that the call holds, but for the user's current message. */
  shownTexts(): readonly string[];
}

/** Gives framed sections, or none. It is asked on every call, so it must be quick to give none. */
export type AdditionSource = (occasion: Occasion) => Section[];

/** Text that every request must hold, such as pins. It is added whatever the budget, and again after each fold. */
export interface StandingSource {
  /** Those of its sections that the layout lacks. */
  missing: AdditionSource;
  /** The size of all of them, which a fold leaves room for. */
  tokens(count: CountTokens): number;
}

const textsOf = once((message: Message): string[] => [
  textOf(message),
  ...toolCallsOf(message).map((call) => argumentsText(call.arguments)),
]);

export function occasionOf(draft: Draft, added: readonly Section[] = []): Occasion {
  const { layout, calibration } = draft;
  const { branch } = draft.workspace;
  const count = (text: string): number => countTokens(text, calibration);
  const request = branch.messages[branch.requestAt];
  const isNew =
    request &&
    branch.requestAt > lastReplyAt(branch) &&
    [...layout.additions.keys()].every((at) => at < branch.requestAt);
  let shown: string[] | undefined;
  const shownTexts = (): string[] => {
    shown ??= [
      ...requestParts(branch, layout).flatMap(({ message }) => (message.id === request?.id ? [] : textsOf(message))),
      ...added.map(({ rope }) => textOfRope(rope)),
    ];
    return shown;
  };
  const requestTokens = draft.requestTokens + sizeOf(added, count);
  return { ...draft, requestTokens, count, newRequest: isNew ? textOf(request) : undefined, shownTexts };
}

/** What the sources add at the branch's last message. A call that is planned again keeps what it was given. */
export function gatherAddition(
  sources: readonly AdditionSource[],
  draft: Draft,
  standing: readonly StandingSource[] = [],
): Addition | undefined {
  const { branch } = draft.workspace;
  const at = branch.length - 1;
  const last = branch.at(at);
  const endsInReply = last.role === "assistant" && isSent(last) && at >= (draft.layout.fold?.length ?? 0);
  if (draft.layout.additions.has(at) || endsInReply) return undefined;
  let sections = standing.flatMap((source) => source.missing(occasionOf(draft)));
  let occasion = occasionOf(draft, sections);
  for (const source of last.role === "assistant" || !isSent(last) ? [] : sources) {
    const added = source(occasion);
    // Past the soft limit the next call would fold, and lose the text again.
    if (added.length === 0 || occasion.requestTokens + sizeOf(added, occasion.count) > draft.budget.soft) continue;
    sections = [...sections, ...added];
    occasion = occasionOf(draft, sections);
  }
  return sections.length > 0 ? { at, sections } : undefined;
}
