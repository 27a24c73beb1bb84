/** What a model knows of a candidate. Each is a count, an age or a share, and none says anything of its words. */

import type { Branch } from "../history/branch.ts";
import type { Judged } from "../retrieval/retrieved-history.ts";
import type { KnownFile } from "../working-set/known-file.ts";
import type { Block } from "../working-set/selection.ts";
import type { Workspace } from "../working-set/workspace.ts";
import { NEVER } from "../working-set/worth.ts";
import type { ContestKind, Entrant } from "./contest.ts";

/** Both start with the logarithms of the static score and of the size. A model file with other names is refused. */
export const FEATURES: Record<ContestKind, readonly string[]> = {
  block: [
    "staticScore",
    "size",
    "sinceUsed",
    "sinceEdited",
    "sinceSeen",
    "sinceFileModified",
    "fileEdits",
    "fileReads",
    "fileLines",
    "opensFile",
    "mayHaveChanged",
    "isOutput",
  ],
  excerpt: ["staticScore", "size", "exact", "coverage", "similarity", "age", "isUser", "isAssistant", "isArguments"],
};

/** A candidate costs about this many characters in headings and fences, however short it is. */
const FRAMING = 60;

/** Keeps the logarithm of a score of zero finite. */
const LEAST_SHARE = 1e-3;

function logAge(branch: Branch, position: number): number {
  return Math.log1p(position < 0 ? NEVER : Math.min(NEVER, branch.stepAt(branch.length) - branch.stepAt(position)));
}

/** `isHeld` says which blocks a fold must keep. */
export function blockEntrants(
  { branch, touched }: Workspace,
  blocks: readonly Block[],
  isHeld: (block: Block) => boolean,
): Entrant[] {
  const events = Map.groupBy([...touched.values()].flat(), ({ file }): KnownFile => file);
  return blocks.map((block) => {
    const { text, fragment, from, to } = block;
    const { file } = text;
    const lines = fragment.lines.slice(from, to);
    const own = events.get(file) ?? [];
    const edits = own.filter(({ kind }) => kind === "edited" || kind === "written").length;
    return {
      features: [
        Math.log(block.worth),
        Math.log(lines.reduce((size, line) => size + line.text.length + 1, FRAMING)),
        Math.log1p(Math.min(NEVER, block.sinceUsed)),
        logAge(branch, block.editedAt),
        logAge(branch, block.seenAt),
        logAge(branch, file.modifiedAt),
        Math.log1p(edits),
        Math.log1p(own.length - edits),
        Math.log1p(file.fragments.reduce((count, each) => count + each.lines.length, 0)),
        Number(fragment.start === 1 && from === 0),
        Number(block.seenAt < file.changedAt),
        Number(text.command !== undefined),
      ],
      tier: Number(isHeld(block)),
      text: () => lines.map((line) => line.text).join("\n"),
      sources: () => [...new Set(lines.map(({ seenAt }) => seenAt))],
    };
  });
}

export function excerptEntrants(branch: Branch, judged: readonly Judged[]): Entrant[] {
  const best = Math.max(LEAST_SHARE, ...judged.map(({ candidate }) => candidate.score));
  return judged.map(({ candidate: { item, score, signals }, excerpt }) => ({
    features: [
      Math.log(Math.max(LEAST_SHARE, score / best)),
      Math.log(excerpt().text.length + FRAMING),
      Math.log1p(signals.exact.length),
      signals.coverage,
      signals.similarity ?? 0,
      logAge(branch, item.at),
      Number(item.kind === "user"),
      Number(item.kind === "assistant"),
      Number(item.kind === "arguments"),
    ],
    tier: signals.exact.length,
    text: () => excerpt().text,
    sources: () => [item.at],
  }));
}
