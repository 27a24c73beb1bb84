/** What a compaction kept and what it lost. It is judged by text alone, so a paraphrase in other words counts as lost. */

import { Branch, type Exchange } from "../history/branch.ts";
import { type Message, textOf, toolCallsOf } from "../history/message.ts";
import { projectFolder } from "../working-set/file-event.ts";
import { type ErrorSurvival, errorSurvival } from "./survival-errors.ts";
import { type FileSurvival, type Refetch, SeenFiles } from "./survival-files.ts";
import { type Carrier, type Fate, fateOfText, HeldText, keywordsOf } from "./survival-text.ts";
import { type ValueSurvival, valueSurvival } from "./survival-values.ts";

export interface Cut {
  /** What stopped being sent, the previous summary included. */
  replaced: readonly Message[];
  /** The user's messages that earlier compactions replaced. */
  earlier: readonly Message[];
  summary: string;
  tail: readonly Message[];
  /** In a managed session, what the requests on either side held of the history. */
  folds: { before: readonly Message[]; after: readonly Message[] };
  cwd: string;
}

/** `inherited`: it had come through an earlier compaction. `slight`: it says too little to miss, like "ok, go on". */
export type MessageSurvival = Fate & { entryId: string; text: string; inherited: boolean; slight: boolean };

export interface Survival {
  messages: MessageSurvival[];
  files: FileSurvival[];
  errors: ErrorSurvival[];
  values: ValueSurvival[];
  /** Which of the results among some later messages brought lost text back. */
  refetchesIn(later: readonly Message[]): Refetch[];
}

const ASSENT = keywordsOf(
  `amazing ahead agreed awesome carry continue cool fine good great implement keep going lgtm looks next nice perfect
  proceed right sounds start sure works wow yep`,
);

export function survivalOf(cut: Cut): Survival {
  const held = [new HeldText("summary", cut.summary), heldIn("tail", cut.tail), heldIn("fold", cut.folds.after)];
  const exchanges = exchangesIn(cut.replaced);
  const seen = new SeenFiles(exchanges, projectFolder(cut.cwd));
  return {
    messages: messageSurvival(cut, held),
    files: seen.survival(held),
    errors: errorSurvival(exchanges, exchangesIn(cut.tail), held),
    values: valueSurvival(cut.replaced, (value) => seen.isFile(value), held),
    refetchesIn: (later) => seen.refetches(exchangesIn(later), held),
  };
}

/** A message that an earlier compaction lost is that one's loss, and is not counted again. */
function messageSurvival({ replaced, earlier, folds }: Cut, held: readonly HeldText[]): MessageSurvival[] {
  const summaries = replaced.filter((message) => message.role === "note" && message.source === "compaction");
  const heldBefore = [heldIn("summary", summaries), heldIn("fold", folds.before)];
  const inherited = earlier.filter((message) => fateOfText(textOf(message).trim(), heldBefore).fate !== "lost");
  return [...inherited, ...replaced.filter(({ role }) => role === "user")].map((message, index) => {
    const text = textOf(message).trim();
    const slight =
      message.content.every(({ type }) => type === "text") &&
      [...keywordsOf(text)].every((word) => ASSENT.has(word)) &&
      !/\b(?:no|not|don't)\b/i.test(text);
    return { entryId: message.id, text, inherited: index < inherited.length, slight, ...fateOfText(text, held) };
  });
}

function heldIn(carrier: Carrier, messages: readonly Message[]): HeldText {
  return new HeldText(carrier, messages.map(wordsOf).join("\n"));
}

function exchangesIn(messages: readonly Message[]): Exchange[] {
  return Branch.of(messages).exchanges;
}

/** All that a message shows a model, with its calls' arguments as they were written. */
function wordsOf(message: Message): string {
  const stringsIn = (value: unknown): string[] =>
    typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [String(value)];
  return [textOf(message), ...toolCallsOf(message).flatMap((call) => stringsIn(call.arguments))].join("\n");
}
