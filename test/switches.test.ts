// Holds what the Switches tab says of Pi to Pi itself.
import { readFileSync } from "node:fs";
import { isContextOverflow } from "@earendil-works/pi-ai";
import { causeOfError } from "@plimsoll/core/switches/failure";
import { expect, test } from "vitest";

test("each provider's overflow that Pi's source quotes is recognised", () => {
  const source = readFileSync(new URL("utils/overflow.js", import.meta.resolve("@earendil-works/pi-ai")), "utf8");
  const overflows = [...source.matchAll(/^ \* - [^:]+: (.+)$/gm)]
    .map(([, example]) => example.replace(/\b[XY]\b/g, "12345").replace(/^["'`]/, ""))
    .filter((errorMessage) => isContextOverflow({ stopReason: "error", errorMessage }));
  expect(overflows.length).toBeGreaterThan(30);
  expect(overflows.filter((message) => causeOfError(message) !== "overflow")).toEqual([]);
});
