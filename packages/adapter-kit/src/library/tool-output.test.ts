import { expect, it } from "vitest";
import { contentOfOutput } from "./tool-output.ts";

it.each([
  [undefined, "(no output)"],
  [Buffer.from("größe"), "größe"],
  [["a.txt", null], '["a.txt",null]'],
  [[], "[]"],
  [{ rows: 2 }, '{"rows":2}'],
  [[{ type: "text", text: "as it is" }], "as it is"],
])("makes a result of %j", (output, text) => {
  expect(contentOfOutput(output)).toEqual([{ type: "text", text }]);
});
