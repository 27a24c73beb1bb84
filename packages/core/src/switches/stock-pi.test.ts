import { describe, expect, it } from "vitest";
import { forecastStockPi } from "./stock-pi.ts";

const SMALL = { window: 32_000, reserve: 16_384 };
const system = { role: "system", tokens: 2000 };
const steps = (count, reply, result) =>
  Array.from({ length: count }, () => [
    { role: "other", tokens: reply, characters: 4 * reply },
    { role: "toolResult", tokens: result, characters: 4 * result },
  ]).flat();

describe("stock Pi on a smaller model", () => {
  it("sends a context that fits as it is", () => {
    const forecast = forecastStockPi([system, ...steps(2, 500, 500)], 4000, SMALL);
    expect(forecast).toMatchObject({ compaction: "none", tokens: 4000, failure: undefined });
  });

  it("summarises all but the latest exchanges, and never splits one", () => {
    const forecast = forecastStockPi([system, ...steps(10, 100, 5900)], 62_000, SMALL);
    expect(forecast).toMatchObject({ compaction: "made", tokens: 20_000, summaryRequest: 4200, failure: undefined });
    expect(forecast.summarised).toHaveLength(14);
  });

  it("finds nothing to summarise in dense text that is short in characters", () => {
    const dense = steps(10, 1500, 1400).map((held) => ({ ...held, characters: 2.5 * held.tokens }));
    expect(forecastStockPi(dense, 29_000, SMALL)).toMatchObject({ compaction: "none", failure: "outputLimit" });
  });

  it("does not compact twice in a row", () => {
    expect(forecastStockPi(steps(12, 1000, 1000), "stale", SMALL).compaction).toBe("none");
  });

  it("overflows when the text to summarise does not fit either", () => {
    const forecast = forecastStockPi([system, ...steps(20, 4000, 1000)], 102_000, SMALL);
    expect(forecast).toMatchObject({ compaction: "failed", tokens: 102_000, failure: "overflow" });
  });

  it("leaves one token when the last model's count fills the window, though the text is small", () => {
    expect(forecastStockPi([system, ...steps(2, 500, 500)], 150_000, SMALL).failure).toBe("outputLimit");
  });
});
