import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { configure, ON, shapes, startContinued } from "./continued-pi.ts";

it.each([
  ["zero-retention", "WcPPPP"],
  ["refuses-store", "wPPPPP"],
  ["ignores", "WCPPPP"],
  ["forgets", "WcWcWcPP"],
] as const)("stops asking a server that keeps no state (%s), and the user sees no error", async (storage, expected) => {
  await using pi = await startContinued({
    storage,
    respond: ({ text }) => (text.includes("first words") ? "I remember." : "Who are you?"),
  });
  for (const words of ["The first words.", "Two.", "Three.", "Four.", "Five."]) await pi.prompt(words);
  expect([shapes(pi.provider.requests), pi.errors]).toEqual([expected, []]);
  expect(readFileSync(await pi.sessionFile(), "utf8")).not.toContain("Who are you?");
  expect(await pi.command("/context continuation")).toContain("does not keep responses");
});

it("replays only once, and only if the settings say so, and no error shows a handle", async () => {
  await using pi = await startContinued();
  await pi.prompt("One.");
  pi.provider.script({ error: "Bad image." }, { error: "Bad image." });
  await pi.prompt("Two.");
  expect(pi.errors).toEqual([expect.stringContaining("Bad image.")]);
  configure(pi, { nativeContinuation: { ...ON, retryManagedReplay: false } });
  await pi.prompt("Three.");
  pi.provider.stored.forget();
  await pi.prompt("Four.");
  await pi.prompt("Five.");
  expect(shapes(pi.provider.requests)).toBe("WcwWcW");
  expect(pi.errors[1]).toContain("Previous response with id '[response id]' not found.");
  expect(readFileSync(await pi.sessionFile(), "utf8")).not.toContain("resp_");
});
