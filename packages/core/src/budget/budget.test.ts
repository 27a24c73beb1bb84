import { expect, it } from "vitest";
import { modelOf } from "../../../../test/support/planning.ts";
import { DEFAULT_SETTINGS, settingsSchema } from "../config/schema.ts";
import { budgetFor } from "./budget.ts";

it("keeps a reserve and a margin, under ratios of the window", () => {
  expect(budgetFor(modelOf(200_000, { maxOutputTokens: 64_000 }), DEFAULT_SETTINGS)).toMatchObject({
    outputReserve: 32_768,
    margin: 4096,
    hard: 163_136,
    soft: 160_000,
    target: 140_000,
  });
});

it.each([32_000, undefined])("leaves room for input in a 32k model whose output limit is %s", (maxOutputTokens) => {
  expect(budgetFor(modelOf(32_000, { maxOutputTokens }), DEFAULT_SETTINGS)).toMatchObject({
    outputReserve: 8000,
    hard: 20_000,
  });
});

it("scales the shares down to a small window, and no further up than the settings", () => {
  const workingSet = (window: number) => budgetFor(modelOf(window), DEFAULT_SETTINGS).shares.workingSet;
  expect([32_000, 1_000_000].map(workingSet)).toEqual([6720, DEFAULT_SETTINGS.context.workingSetTokens]);
});

it("layers overrides from the most general to the exact model", () => {
  const overrides = {
    "router/maker/large": { safetyMarginTokens: 3 },
    "router/*": { safetyMarginTokens: 2, maxOutputTokens: 2 },
    "*": { safetyMarginTokens: 1, maxOutputTokens: 1, contextWindow: 50_000 },
  };
  const limits = (key: string) => {
    const { margin, outputReserve, window } = budgetFor(
      modelOf(200_000, { key }),
      settingsSchema.parse({ modelAwareness: { overrides } }),
    );
    return [margin, outputReserve, window];
  };
  expect(["router/maker/large", "router/other", "else/large"].map(limits)).toEqual([
    [3, 2, 50_000],
    [2, 2, 50_000],
    [1, 1, 50_000],
  ]);
});
