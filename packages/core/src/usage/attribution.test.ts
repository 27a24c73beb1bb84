import * as fc from "fast-check";
import { expect, it } from "vitest";
import { COLD_CALIBRATION } from "../tokens/calibration.ts";
import { measureBlock, measureText, UNRECORDED_PROMPT } from "../tokens/measure.ts";
import { apportion, sum } from "./apportion.ts";
import { type Attribution, attribute, piecesOf } from "./attribution.ts";
import { addInto, totalOf } from "./tokens-by-kind.ts";

const PROMPT = { key: "prompt", measures: { system: UNRECORDED_PROMPT } };
const words = (count) => measureText("word ".repeat(count));
const piece = (key, kind, count) => ({ key, measures: { [kind]: words(count) } });
const sizes = (attribution) => Object.fromEntries(piecesOf(attribution).map((p) => [p.piece.key, totalOf(p.byKind)]));
const present = (byKind) => Object.fromEntries(Object.entries(byKind).filter(([, tokens]) => tokens !== 0));

function next(previous, tokens, pieces, options = {}) {
  const call = { model: "a/b", tokens, reported: true, pieces, extendsPrevious: previous !== undefined, ...options };
  return attribute(previous, call, COLD_CALIBRATION);
}

const first = next(undefined, 2110, [PROMPT, piece("ask", "user", 100)]);

it("gives an unrecorded prompt whatever the first call leaves", () => {
  expect(sizes(first)).toEqual({ prompt: 2000, ask: 110 });
});

it("sizes a reply by its output and a result by the rest of the growth", () => {
  const reply = { ...piece("reply", "assistant", 200), outputTokens: 250 };
  const second = next(first, 3400, [reply, piece("result", "toolResult", 1000)]);
  expect(sizes(second)).toMatchObject({ prompt: 2000, ask: 110, reply: expect.closeTo(250, -1) });
  expect(second.unexplained).toBe(0);
});

it("keeps sizes across a rewrite, and settles those of an unbilled call on the next", () => {
  const unbilled = next(first, 2660, [piece("result", "toolResult", 500)], { reported: false });
  const billed = next(unbilled, 2810, []);
  expect(sizes(billed)).toEqual({ prompt: 2000, ask: 110, result: 700 });
  const pieces = [PROMPT, piece("summary", "summary", 300), piece("result", "toolResult", 500)];
  expect(sizes(next(billed, 3050, pieces, { extendsPrevious: false }))).toEqual({
    prompt: 2000,
    summary: 350,
    result: 700,
  });
});

it("does not blame a short message for growth that it cannot explain", () => {
  const second = next(first, 7000, [piece("hello", "user", 10)]);
  expect([sizes(second).hello, second.unexplained]).toEqual([11, 4879]);
});

it("takes thinking that the provider dropped from that thinking alone", () => {
  const thought = (key) => ({
    key,
    measures: { thinking: measureBlock({ type: "thinking", thinking: "word ".repeat(1000) }) },
  });
  const second = next(first, 3110, [thought("old")]);
  const third = next(second, 2220, [piece("again", "user", 100)]);
  expect(sizes(next(third, 3220, [thought("new")]))).toEqual({ prompt: 2000, ask: 110, old: 0, again: 110, new: 1000 });
});

it("attributes a branch of 100,000 calls", () => {
  let attribution = first;
  for (let call = 1; call <= 100_000; call++) {
    attribution = next(attribution, 2110 + call * 12, [piece(`${call}`, "user", 10)], { reported: call % 3 !== 0 });
  }
  expect(piecesOf(attribution)).toHaveLength(100_002);
}, 60_000);

it("adds up exactly, by piece and by kind, whatever the provider reports", async () => {
  const kind = fc.constantFrom("user", "assistant", "thinking", "toolResult", "other");
  const anyPiece = fc.record({ counts: fc.dictionary(kind, fc.nat(400)), outputTokens: fc.nat(900) });
  const anyCall = fc.record({
    added: fc.array(anyPiece, { maxLength: 3 }),
    growth: fc.oneof(fc.nat(1500), fc.integer({ min: -5000, max: 50_000 })),
    reported: fc.boolean(),
    dropped: fc.option(fc.nat(5), { freq: 2 }),
    model: fc.constantFrom("a/b", "a/b", "a/b", "c/d"),
  });
  const property = fc.property(fc.boolean(), fc.array(anyCall, { maxLength: 15 }), (unrecorded, calls) => {
    let held = unrecorded ? [PROMPT] : [];
    let last: Attribution | undefined;
    for (const [number, { added, growth, dropped, ...options }] of calls.entries()) {
      const pieces = added.map(({ counts, outputTokens }, index) => {
        const measures = Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, words(count)]));
        return { key: `${number}.${index}`, measures, outputTokens };
      });
      const extendsPrevious = last !== undefined && dropped === null;
      held = [...held.slice(dropped ?? 0), ...pieces];
      const tokens = Math.max(1, (last?.tokens ?? 0) + growth);
      last = next(last, tokens, extendsPrevious ? pieces : held, { ...options, extendsPrevious });

      const sized = piecesOf(last);
      expect(sized.map((item) => item.piece)).toEqual(held);
      expect(sized.flatMap(({ byKind }) => Object.values(byKind)).every((n) => Number.isInteger(n) && n >= 0)).toBe(
        true,
      );
      const byKind = sized.reduce((totals, item) => addInto(totals, item.byKind), { other: last.unexplained });
      expect(present(byKind)).toEqual(present(last.byKind));
      expect(totalOf(byKind)).toBe(tokens);
    }
  });
  await fc.assert(property, { seed: 2, numRuns: 400 });
});

it("apportions exactly, each part within one of its share", async () => {
  const property = fc.property(
    fc.nat(1e7),
    fc.array(fc.integer({ min: 1, max: 1e5 }), { minLength: 1 }),
    (total, shares) => {
      const parts = apportion(total, shares);
      expect(sum(parts)).toBe(total);
      for (const [at, part] of parts.entries())
        expect(Math.abs(part - (total * shares[at]) / sum(shares))).toBeLessThanOrEqual(1);
      expect(apportion(sum(shares), shares)).toEqual(shares);
    },
  );
  await fc.assert(property, { seed: 2 });
});
