import { expect, it } from "vitest";
import { DEFAULT_SETTINGS } from "../config/schema.ts";
import { figuresOf } from "../quality/metrics.ts";
import { emptyTally, type Tally } from "../quality/tally.ts";
import { conditionsOf, type Evaluation, failedNames } from "./gate.ts";

const figures = (ratios: Tally["ratios"], weight = 1000) =>
  figuresOf({
    ...emptyTally(),
    weight,
    ratios: { edit: [5, 10], identifier: [5, 10], path: [9, 10], irrelevant: [1, 2], ...ratios },
  });

const BETTER: Evaluation = {
  static: figures({ path: [1, 10] }),
  learned: figures({}),
  notApart: [],
  projects: 2,
  addedSecrets: 0,
  latencyMs: 10,
  repeatable: true,
};

it.each<[string[], Partial<Evaluation>]>([
  [[], {}],
  [["apart from training"], { notApart: ["fork.jsonl"] }],
  [["enough projects"], { projects: 1 }],
  [["higher quality"], { learned: BETTER.static }],
  [["higher quality"], { static: figuresOf({ ...emptyTally(), weight: 1000 }) }],
  [["identifier recall no lower"], { learned: figures({ identifier: [4, 10] }) }],
  [["edit recall no lower"], { learned: figures({ edit: [4, 10] }) }],
  [["cost within 1%"], { learned: figures({}, 1011) }],
  [["no more secrets"], { addedSecrets: 1 }],
  [["no more broken exchanges"], { learned: figures({ exchanges: [99, 100] }) }],
  [["no more overflows"], { learned: figures({ overflows: [1, 100] }) }],
  [["quick enough"], { latencyMs: 10.1 }],
  [["repeatable"], { repeatable: false }],
])("fails %j", (names, change) => {
  expect(failedNames(conditionsOf({ ...BETTER, ...change }, DEFAULT_SETTINGS.ranking))).toEqual(names);
});
