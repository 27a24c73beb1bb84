import { describe, expect, it } from "vitest";
import { forecastStockPi } from "./stock-pi.ts";

const SMALL = { window: 32_000, reserve: 16_384 };
const system = { role: "system", tokens: 2000 };
const steps = (count, reply, result) =>
  Array.from({ length: count }, () => [
    { role: "other", tokens: reply },
    { role: "toolResult", tokens: result },
  ]).flat();

describe("stock Pi on a smaller model", () => {
  it("sends a context that fits as it is", () => {
    const forecast = forecastStockPi([system, ...steps(2, 500, 500)], 4000, SMALL);
    expect(forecast).toMatchObject({ compaction: "none", tokens: 4000, failure: undefined });
  });

  it("summarises all but the latest exchanges, and never splits one", () => {
    const forecast = forecastStockPi([system, ...steps(10, 100, 5900)], 62_000, SMALL);
    expect(forecast).toMatchObject({ compaction: "made", tokens: 20_000, summaryRequest: 4690, failure: undefined });
    expect(forecast.summarised).toHaveLength(14);
  });

  it("overflows when the text to summarise does not fit either", () => {
    const forecast = forecastStockPi([system, ...steps(20, 4000, 1000)], 102_000, SMALL);
    expect(forecast).toMatchObject({ compaction: "failed", tokens: 102_000, failure: "overflow" });
  });

  it("leaves one token when the last model's count fills the window, though the text is small", () => {
    expect(forecastStockPi([system, ...steps(2, 500, 500)], 150_000, SMALL).failure).toBe("outputLimit");
  });
});
