import { expect, it } from "vitest";
import { contentOfOutput } from "./tool-output.ts";

it.each([
  [undefined, "(no output)"],
  [Buffer.from("größe"), "größe"],
  [["a.txt", null], '["a.txt",null]'],
  [[], "[]"],
  [{ status: 0, stdout: Buffer.from("KEY=1") }, '{"status":0,"stdout":"KEY=1"}'],
  [Uint8Array.of(111, 107).buffer, "ok"],
  [{ count: 2n, seen: new Set(["a"]), error: new Error("no") }, '{"count":"2","seen":["a"],"error":"Error: no"}'],
  [{ rows: 2 }, '{"rows":2}'],
  [[{ type: "text", text: "as it is" }], "as it is"],
])("makes a result of %o", (output, text) => {
  expect(contentOfOutput(output)).toEqual([{ type: "text", text }]);
});
