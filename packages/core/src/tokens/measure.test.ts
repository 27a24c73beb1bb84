import { describe, expect, it } from "vitest";
import { COLD_CALIBRATION, countTokens, tokensOf } from "./calibration.ts";
import { billedMegapixels } from "./image-size.ts";
import { addMeasures, measureBlock, measureText } from "./measure.ts";

const cold = (text) => countTokens(text, COLD_CALIBRATION);
const perCharacter = (text) => cold(text.repeat(20)) / (20 * text.length);

describe("a cold estimate", () => {
  it.each([
    ["English", "The planner keeps every message that the user wrote, word for word. ", 0.19, 0.27],
    ["Chinese", "上下文引擎决定每次模型调用包含哪些内容。", 0.7, 1.2],
    ["Japanese", "コンテキストエンジンは、各呼び出しの内容を決めます。", 0.7, 1.2],
    ["Russian", "Движок решает, что содержит каждый вызов модели. ", 0.3, 0.55],
    ["base64", "q7Zx0PbK9uVf3TnWc+1LhYe8RjA5mDs/G2oiB4XyEw6HtNkMaUvJrQzC", 0.6, 0.85],
    ["minified code", "function(e,t){return e&&t[0]?n(e,t):{a:1,b:!0}};var r=i.x||[];", 0.42, 0.7],
  ])("follows the density of %s", (_, text, least, most) => {
    expect(perCharacter(text)).toBeGreaterThan(least);
    expect(perCharacter(text)).toBeLessThan(most);
  });

  it("counts no character as free", () => {
    for (const character of ["a", " ", "\n", "\0", "\ud83d", "─"])
      expect(cold(character.repeat(1000))).toBeGreaterThan(20);
  });
});

it("measures joined lines as the sum of the lines", () => {
  const [a, b] = ["const total = 12;\n", "返回 total\n"];
  expect(measureText(a + b)).toEqual(addMeasures(measureText(a), measureText(b)));
});

it("measures arguments nested 100,000 deep", () => {
  let nested = {};
  for (let depth = 0; depth < 100_000; depth++) nested = { nested };
  const measure = measureBlock({ type: "toolCall", id: "1", name: "x", arguments: nested });
  expect(tokensOf(measure, COLD_CALIBRATION)).toBeGreaterThan(100_000);
});

it("sizes encrypted thinking by its signature", () => {
  const block = { type: "thinking", thinking: "Planning.", thinkingSignature: "A".repeat(6000) };
  expect(tokensOf(measureBlock(block), COLD_CALIBRATION)).toBeGreaterThan(700);
});

describe("an image's area", () => {
  const base64 = (hex) => Buffer.from(hex.replaceAll(" ", "").padEnd(120, "0"), "hex").toString("base64");

  it("comes from a PNG header", () => {
    expect(billedMegapixels(base64("89504e470d0a1a0a 0000000d 49484452 00000320 00000258"))).toBe(0.48);
  });

  it("comes from a JPEG frame after other segments", () => {
    expect(billedMegapixels(base64("ffd8 ffe0 0004 0000 ffc2 0011 08 0064 00c8"))).toBe(0.02);
  });

  it("is the largest billed where the data is huge, damaged or of another type", () => {
    const huge = base64("89504e470d0a1a0a 0000000d 49484452 00001000 00001000");
    for (const data of [huge, "/9j/", "/9j/!!!!!!!!!!!!", "iVBORw0K", "UklGRg==", ""])
      expect(billedMegapixels(data)).toBe(1.2);
  });
});
