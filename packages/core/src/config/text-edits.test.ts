import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { expect, it } from "vitest";
import { valueAt } from "./shape.ts";
import { withoutKey, withValue } from "./text-edits.ts";

it.each([
  ["", '{\n  "a": {\n    "b": 1\n  }\n}\n'],
  ["// mine", '// mine\n{\n  "a": {\n    "b": 1\n  }\n}\n'],
  ['{"a": {"b": 0 /* why */}}', '{"a": {"b": 1 /* why */}}'],
  ['{ "a": { "x": 0 } }', '{ "a": { "x": 0, "b": 1 } }'],
  ['{\r\n\t"x": 0 // of x\r\n}', '{\r\n\t"x": 0, // of x\r\n\t"a": {\r\n\t\t"b": 1\r\n\t}\r\n}'],
  ['{"a": {\n    "x": 0,\n}}', '{"a": {\n    "x": 0,\n    "b": 1,\n}}'],
  ['{"a": {"b": 2}, "a": {"b": 3}}', '{"a": {}, "a": {"b": 1}}'],
])("sets a key in the manner of %j", (text, expected) => {
  expect(withValue(text, ["a", "b"], 1)).toBe(expected);
});

it.each([
  ['{\n  "x": 0, // of x\n  "a": { "b": 1 }\n}', '{\n  "x": 0 // of x\n}'],
  ['{\n  "a": { "b": 1 },\n  // of x\n  "x": 0\n}', '{\n  // of x\n  "x": 0\n}'],
  ['{ "a": { /* keep */ "b": 1 } }', '{ "a": { /* keep */ } }'],
  ['{ "a": { "b": 1, "x": 0, "b": 2 } }', '{ "a": { "x": 0 } }'],
])("removes a key from %j and keeps the comments", (text, expected) => {
  expect(withoutKey(text, ["a", "b"])).toBe(expected);
});

it("keeps the comments inside a list", () => {
  const text = '{"a": [\n  "x", // of x\n  "y",\n  "z" // of z\n]}';
  expect(withValue(text, ["a"], ["x", "z", "w"])).toBe('{"a": [\n  "x", // of x\n  "z", // of z\n  "w"\n]}');
});

it("leaves any layout parsable, with the change made and all else kept", async () => {
  const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " /* note, } */ ", " // note, ]\n");
  const tokens = '{ "a" : { "b" : 1 , "c" : [ 1 , 2 , ] , } , "d" : { } , "e" : 5 }'.split(" ");
  const path = fc.constantFrom(["a", "b"], ["a", "c"], ["a", "n"], ["d", "n"], ["n", "m"], ["e"]);
  const change = fc.tuple(path, fc.constantFrom(undefined, 7, [], [2, 3], "text"));
  const gaps = fc.array(gap, { minLength: tokens.length, maxLength: tokens.length });
  const property = fc.property(gaps, fc.array(change), (between, changes) => {
    const original = tokens.map((token, index) => token + between[index]).join("");
    const expected = new Map([
      ["a,b", 1],
      ["a,c", [1, 2]],
      ["e", 5],
    ]);
    let text = original;
    for (const [at, value] of changes) {
      text = value === undefined ? withoutKey(text, at) : withValue(text, at, value);
      expected.set(at.join(), value);
    }
    const errors = [];
    const parsed = parse(text, errors, { allowTrailingComma: true });
    expect(errors).toEqual([]);
    for (const [at, value] of expected) expect(valueAt(parsed, at.split(","))).toEqual(value);
    // Only a comment inside a value that is removed or replaced goes with it.
    if (changes.every(([, value]) => value === "text") && changes.every(([at]) => at[1] !== "c")) {
      expect(text.split("note").length).toBe(original.split("note").length);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
