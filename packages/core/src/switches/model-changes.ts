/** A step of a branch that names a model: a choice of one, or a call to one. */
export interface ModelStep {
  kind: "choice" | "call";
  model: string;
}

export interface ModelChange<Step> {
  from: string;
  /** Where the new model first appears. That is a call, if no entry recorded the choice. */
  step: Step;
  /** The latest call before it. */
  lastCall: Step | undefined;
  /** The calls until the next change. */
  calls: Step[];
}

/** Each change of model along a branch. The first model, and choosing the current one again, are not changes. */
export function modelChanges<Step extends ModelStep>(steps: Iterable<Step>): ModelChange<Step>[] {
  const changes: ModelChange<Step>[] = [];
  let current: string | undefined;
  let lastCall: Step | undefined;
  for (const step of steps) {
    if (current !== undefined && step.model !== current) changes.push({ from: current, step, lastCall, calls: [] });
    current = step.model;
    if (step.kind !== "call") continue;
    changes.at(-1)?.calls.push(step);
    lastCall = step;
  }
  return changes;
}
