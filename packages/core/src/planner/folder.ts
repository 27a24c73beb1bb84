import type { Budget } from "../budget/budget.ts";
import { buildFold } from "../fold/build-fold.ts";
import { fileText } from "../fold/file-text.ts";
import type { FoldCause, Section } from "../fold/fold.ts";
import { asRevived, FRAME_TOKENS } from "../fold/frames.ts";
import type { ArtifactRules } from "../fold/large-results.ts";
import type { ImageRoom } from "../fold/last-step.ts";
import { freshFrom } from "../fold/tail.ts";
import { type Branch, measureOnce } from "../history/branch.ts";
import type { SystemMessage } from "../history/message.ts";
import { textOfRope } from "../history/quote.ts";
import { mergeSystem } from "../history/system-prompt.ts";
import { ARTIFACT_TOOL, RECALL_TOOL } from "../recall/tools.ts";
import type { Calibration } from "../tokens/calibration.ts";
import { type Measure, UNRECORDED_PROMPT } from "../tokens/measure.ts";
import type { Line } from "../working-set/fragment.ts";
import { revivedText } from "../working-set/selection.ts";
import { Workspace } from "../working-set/workspace.ts";
import type { Occasion } from "./additions.ts";
import { type Layout, layoutOf, sectionsOf } from "./layout.ts";
import { requestMeasure } from "./request.ts";

export interface FoldLimits {
  model: string;
  budget: Budget;
  images: ImageRoom;
  artifacts?: ArtifactRules;
  calibration: Calibration;
  /** The tokens of the standing text that will be added to a fold. */
  reserved(): number;
  /** The size that the provider is expected to report for a request that does not extend the last one. */
  predict(measure: Measure): number;
}

/** Section sizes are estimated one by one, so their sum can miss the whole. A few corrections settle it. */
const ATTEMPTS = 4;

/** One addition takes at most this part of the working set's share. */
const REVIVAL_SHARE = 1 / 3;

/** Makes one branch's folds and additions. */
export class Folder {
  readonly #branch: Branch;
  readonly #workspace: Workspace;
  /** The lines of file text that one fold and its additions show, and how many of their sections are counted. */
  #shown = { foldId: "", sections: 0, lines: new Set<string>() };

  constructor(branch: Branch, cwd: string, ranker?: Workspace["ranker"]) {
    this.#branch = branch;
    this.#workspace = new Workspace(branch, cwd, ranker);
  }

  workspace(): Workspace {
    return this.#workspace.catchUp();
  }

  /** The tokens of the system prompt and the tools. */
  fixedTokens({ predict }: FoldLimits): number {
    const system = this.#system();
    return predict(system ? measureOnce(system) : UNRECORDED_PROMPT);
  }

  fold(cause: FoldCause, limits: FoldLimits): { layout: Layout; tokens: number } {
    const { budget, images, calibration, model } = limits;
    const tools = new Set(this.#system()?.toolsAdded.map(({ name }) => name));
    const canRecall = tools.has(RECALL_TOOL.name);
    const artifacts = tools.has(ARTIFACT_TOOL.name) ? limits.artifacts : undefined;
    const input = { workspace: this.workspace(), cause, budget, images, calibration, canRecall, artifacts };
    const reserved = limits.reserved();
    let fixedTokens = this.fixedTokens(limits) + reserved;
    for (let attempt = 1; ; attempt++) {
      const layout = layoutOf(this.#branch, buildFold({ ...input, fixedTokens }));
      const tokens = limits.predict(requestMeasure(this.#branch, layout, model)) + reserved;
      if (tokens <= budget.hard || attempt === ATTEMPTS) return { layout, tokens };
      fixedTokens += (tokens - budget.hard + 100) * attempt;
    }
  }

  /** The folded text of files that the latest messages use or name. A fold that was just made has chosen its own. */
  revive({ layout, budget, requestTokens, count }: Occasion): Section[] {
    const { fold } = layout;
    if (!fold || this.#branch.length <= fold.length) return [];
    const lines = this.#linesShown(layout);
    const isShown = (line: Line): boolean => line.seenAt >= fold.tailFrom || lines.has(line.text);
    const tokens = Math.min(budget.shares.workingSet * REVIVAL_SHARE, budget.target - requestTokens - FRAME_TOKENS);
    const from = Math.max(fold.length, freshFrom(this.#branch));
    const chosen = revivedText(this.workspace(), from, isShown, tokens, count);
    return chosen.length === 0 ? [] : asRevived(chosen.map((text) => fileText(text, [])));
  }

  #system(): SystemMessage | undefined {
    return mergeSystem(this.#branch.system.map(({ message }) => message));
  }

  #linesShown(layout: Layout): Set<string> {
    if (this.#shown.foldId !== layout.foldId)
      this.#shown = { foldId: layout.foldId ?? "", sections: 0, lines: new Set() };
    const sections = sectionsOf(layout);
    for (const { kind, rope } of sections.slice(this.#shown.sections)) {
      if (kind !== "workingSet" && kind !== "lastStep") continue;
      for (const line of textOfRope(rope).split("\n")) this.#shown.lines.add(line);
    }
    this.#shown.sections = sections.length;
    return this.#shown.lines;
  }
}
