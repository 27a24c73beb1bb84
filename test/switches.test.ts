// Holds what the Switches tab says of Pi to Pi itself.
import { readFileSync } from "node:fs";
import { isContextOverflow } from "@earendil-works/pi-ai";
import { causeOfError } from "@plimsoll/core/switches/failure";
import { switchesView } from "@plimsoll/inspector/switches/switch-list";
import { switchReport, whatIfSwitched } from "@plimsoll/inspector/switches/switch-report";
import { describe, expect, test } from "vitest";
import { type Pi, startPi } from "./support/pi.ts";
import { openRecorded } from "./support/recorded-privacy.ts";

test("each provider's overflow that Pi's source quotes is recognised", () => {
  const source = readFileSync(new URL("utils/overflow.js", import.meta.resolve("@earendil-works/pi-ai")), "utf8");
  const overflows = [...source.matchAll(/^ \* - [^:]+: (.+)$/gm)]
    .map(([, example]) => example.replace(/\b[XY]\b/g, "12345").replace(/^["'`]/, ""))
    .filter((errorMessage) => isContextOverflow({ stopReason: "error", errorMessage }));
  expect(overflows.length).toBeGreaterThan(30);
  expect(overflows.filter((message) => causeOfError(message) !== "overflow")).toEqual([]);
});

const prose = (words: number) =>
  Array.from({ length: words }, (_, n) => ["the", "cart", "adds", "its", "totals"][n % 5]).join(" ");
const open = async (pi: Pi) => openRecorded(await pi.sessionFile(), pi.agentDir);

/** Talks to a large model, asks what a switch would do to the last call, then goes back and really makes it. */
async function predictThenSwitch(pi: Pi, turns: number, model: string) {
  for (let turn = 0; turn < turns; turn++) await pi.prompt(`Part ${turn}: ${prose(6000)}`);
  await pi.prompt("Sum up.");
  const predicted = await whatIfSwitched(await open(pi), turns + 1, model);
  const request = (await pi.entries()).findLast((entry) => entry.type === "message" && entry.message.role === "user");
  await pi.goTo(request.id);
  await pi.setModel(model);
  const before = pi.provider.requests.length;
  await pi.prompt("Sum up.");
  const privacy = await open(pi);
  const [row] = switchesView(privacy.analysis).switches;
  return { predicted, sent: pi.provider.requests.slice(before), row, report: await switchReport(privacy, row.entryId) };
}

describe("a what-if foretells what Pi alone does", { timeout: 120_000 }, () => {
  test("when the context fits", async () => {
    await using pi = await startPi();
    const { predicted, sent, report } = await predictThenSwitch(pi, 3, "chat/128k");
    expect(predicted.headline).toContain("Pi alone would send all");
    expect(sent).toHaveLength(1);
    expect(Math.abs(predicted.stock.request.tokens / sent[0].tokens - 1)).toBeLessThan(0.1);
    expect(report.stock.request).toMatchObject({ tokens: sent[0].tokens, basis: "reported" });
  });

  test("when it has to compact", async () => {
    await using pi = await startPi();
    const { predicted, sent, report } = await predictThenSwitch(pi, 5, "chat/32k");
    expect(predicted.headline).toContain("Pi alone would have to compact first");
    expect(sent.map(({ error }) => error)).toEqual([undefined, undefined]);
    expect(report.stock.effects.fit.text).toContain("A summary replaced");
  });

  test.each(["chat/32k", "messages/32k", "responses/32k"])("when even the summary overflows %s", async (model) => {
    await using pi = await startPi();
    const { predicted, row, report } = await predictThenSwitch(pi, 12, model);
    expect(predicted.headline).toContain("Pi alone would overflow the window; Plimsoll would fold it");
    expect(row.verdict).toBe("Failed");
    expect(report.failures[0].reason).toBe("the request was larger than the model's window");
  });

  test("when the last model's count leaves the reply one token", async () => {
    await using pi = await startPi({
      respond: ({ model }) =>
        model === "200k" ? { text: "Done.", usage: { input: 150_000 } } : { text: "I", cutShort: true },
    });
    const { predicted, sent, report } = await predictThenSwitch(pi, 1, "messages/32k");
    expect(predicted.headline).toContain("Pi alone would limit the reply to one token");
    expect(sent[0].body.max_tokens).toBe(1);
    expect(report.failures[0].reason).toBe("Pi left the reply almost no room");
  });
});
