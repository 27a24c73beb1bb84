import type { Budget } from "../budget/budget.ts";
import type { ImageBlock } from "../history/message.ts";
import { imagesOf } from "../history/message.ts";
import { type Calibration, countTokens, tokensOf } from "../tokens/calibration.ts";
import { measureBlock } from "../tokens/measure.ts";
import type { Workspace } from "../working-set/workspace.ts";
import { conclusions, lastAnswerAt, notes, quoteMessage } from "./answers.ts";
import { type Fold, type FoldCause, type Section, sizeOf } from "./fold.ts";
import { arrange, FRAME_TOKENS } from "./frames.ts";
import type { ArtifactRules } from "./large-results.ts";
import { type ImageRoom, lastStepAsText } from "./last-step.ts";
import { chooseCut, freshFrom } from "./tail.ts";
import { userWords } from "./user-words.ts";
import { workSections } from "./work.ts";

export interface FoldInput {
  workspace: Workspace;
  cause: FoldCause;
  budget: Pick<Budget, "target" | "hard" | "shares">;
  /** The tokens of the system prompt and the tools. */
  fixedTokens: number;
  images: ImageRoom;
  calibration: Calibration;
  /** Whether the model can call the recall tool. */
  canRecall: boolean;
  artifacts?: ArtifactRules;
}

/**
 * In a young session the working set is held to a share of the history. The first fold is then cheap enough to make
 * early, and what it drops can still be brought back.
 */
const YOUNG = { share: 1 / 7, leastTokens: 8000 };

/**
 * Folds a branch. Room goes first to the current request, the user's words, the answer that the user is replying to
 * and the latest step, up to the hard limit. What is left under the target is split among the rest by their shares.
 */
export function buildFold(input: FoldInput): Fold {
  const { workspace, budget, calibration } = input;
  const { branch } = workspace;
  const count = (text: string): number => countTokens(text, calibration);
  const tokensIn = (from: number, to: number): number => tokensOf(branch.measure(from, to), calibration);
  const total = (sections: Section[]): number => sizeOf(sections, count);

  const { requestAt, length } = branch;
  const request = branch.messages[requestAt];
  const requestTokens = request ? tokensIn(requestAt, requestAt + 1) : 0;
  const requestImages = request ? imagesOf(request) : [];
  const images = {
    count: input.images.count - requestImages.length,
    bytes: requestImages.reduce((left, image) => left - image.data.length, input.images.bytes),
  };
  const room = Math.max(0, budget.hard - input.fixedTokens - requestTokens - FRAME_TOKENS);

  const fresh = freshFrom(branch);
  const freshTokens = tokensIn(fresh, length) - (requestAt >= fresh ? requestTokens : 0);
  const wordsRoom = Math.min(budget.shares.userText, Math.max(room / 2, room - freshTokens));
  const words = userWords(branch, { end: fresh, except: requestAt }, wordsRoom, count);
  const afterWords = room - total(words);
  const answerAt = lastAnswerAt(branch);
  const answerRoom = Math.max(afterWords / 4, Math.min(room / 2, afterWords - freshTokens));
  const answer =
    answerAt >= 0 && answerAt < fresh && room > 0
      ? [quoteMessage(branch, { kind: "lastAnswer", at: answerAt, heading: "You" }, answerRoom, count)]
      : [];

  const freshRoom = afterWords - total(answer);
  const spare = Math.max(0, freshRoom - freshTokens - (budget.hard - budget.target));
  const { tail, summaries, conclusions: answers, ledger, workingSet } = budget.shares;
  const scale = Math.min(1, spare / Math.max(1, tail + summaries + answers + ledger + workingSet));
  const { foldEnd, tailFrom } = chooseCut(branch, { fresh: freshRoom, recent: tail * scale, images, tokensIn });
  const tokensOfImage = (image: ImageBlock): number => tokensOf(measureBlock(image), calibration);
  const lastStep = lastStepAsText(
    branch,
    { from: foldEnd, to: tailFrom },
    { tokens: freshRoom, images, tokensOfImage, canSearch: input.artifacts !== undefined },
    count,
  );

  const noted = notes(branch, foldEnd, summaries * scale, count);
  const earlier = conclusions(branch, { end: foldEnd, except: answerAt }, answers * scale, count);
  const conversation = [...[...words, ...answer].filter(({ at = 0 }) => at < foldEnd), ...noted, ...earlier];
  conversation.sort((a, b) => (a.at ?? -1) - (b.at ?? -1));
  const workRoom = {
    workingSet: Math.min(
      workingSet,
      Math.max(YOUNG.leastTokens, tokensIn(0, length) * YOUNG.share),
      spare - (tail + answers + ledger) * scale - total(noted),
    ),
    ledger: ledger * scale,
    artifacts: input.artifacts,
    remarks: answers * scale - total(earlier),
  };
  const work = workSections(workspace, foldEnd, new Set(conversation.map(({ at = -1 }) => at)), workRoom, count);

  const between = requestAt < tailFrom ? requestAt : -1;
  const framed = arrange(conversation, [...work, ...lastStep], between, input.canRecall);
  return { cause: input.cause, length, systemLength: branch.system.length, tailFrom, requestAt: between, ...framed };
}
