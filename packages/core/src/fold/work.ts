import { workingSetOf } from "../working-set/selection.ts";
import type { Workspace } from "../working-set/workspace.ts";
import type { CountTokens } from "./excerpt.ts";
import { fileText } from "./file-text.ts";
import { type Section, sizeOf } from "./fold.ts";
import { FILES_FRAME } from "./frames.ts";
import { type ArtifactRules, largeResults } from "./large-results.ts";
import { openErrors, otherFiles, steps, unopenedPaths } from "./ledger.ts";

export interface WorkRoom {
  workingSet: number;
  ledger: number;
  /** What earlier answers left of their share. In one long turn there are none, and the steps hold the conclusions. */
  remarks: number;
  artifacts?: ArtifactRules;
}

/** The most that each list may take of the ledger's share. The steps get all that the last three leave. */
const LEDGER_PARTS = { files: 0.3, paths: 0.15, errors: 0.2, excerpts: 0.25, steps: 0.1 };

/** A fold passes over the files that have not come up since this many calls before the current request. */
const FILE_STEPS = 1000;

/** The state of the work before `end`. `quoted` are the positions of messages that the fold has elsewhere. */
export function workSections(
  workspace: Workspace,
  end: number,
  quoted: Set<number>,
  room: WorkRoom,
  count: CountTokens,
): Section[] {
  const { branch } = workspace;
  const part = (name: keyof typeof LEDGER_PARTS): number => room.ledger * LEDGER_PARTS[name];
  const files = workspace.filesSince(branch.stepAt(branch.requestAt) - FILE_STEPS);
  const chosen = workingSetOf(workspace, files, end, room.workingSet, count);
  const shown = new Set(chosen.map(({ file }) => file));
  const errors = openErrors(branch, end, part("errors"), count);
  const excerpts = largeResults(branch, { end, chosen, rules: room.artifacts }, part("excerpts"), count);
  const left = part("steps") + part("errors") + part("excerpts") - sizeOf([...errors, ...excerpts], count);
  return [
    ...unopenedPaths(branch, files, end, part("paths"), count),
    ...otherFiles(
      files.filter((file) => !shown.has(file)),
      part("files"),
      count,
    ),
    ...(chosen.length > 0 ? [FILES_FRAME, ...chosen.map((text) => fileText(text, files))] : []),
    ...steps(branch, end, quoted, left + room.remarks, count),
    ...errors,
    ...excerpts,
  ];
}
