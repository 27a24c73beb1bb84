import { test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { exchange, HOSTILE, reply, sessionFile, user } from "./written-session.ts";

const log = (name: string) => Array.from({ length: 200 }, (_, line) => `${name} line ${line} is fine`).join("\n");

const SESSION = sessionFile({}, [
  user("Look around."),
  ...exchange("bash", { command: "./status" }, `The staging database listens on port 7431.\n${HOSTILE}`),
  ...Array.from({ length: 60 }, (_, run) =>
    exchange("bash", { command: `./job ${run}` }, log(`job${run}`).repeat(4)),
  ).flat(),
  reply("All looked at."),
  user("Which port does the staging database use?"),
  reply("It is 7431."),
  user("ok"),
  reply("Good."),
]);

describeInBrowser("the retrieval tab", () => {
  test("leads from an “ok” to a request that brings something back, and tries another query", async () => {
    const { page, visit, keyOf } = await openInspector({ "a.jsonl": SESSION });
    const address = `#/session/${await keyOf("a.jsonl")}?tab=retrieval`;
    await visit(address);
    const headline = () => page.locator(".retrieval-answer").innerText();
    const first = page.locator(".candidate").first();
    await eventually(headline).toContain("names nothing to look for");
    await page.getByRole("navigation", { name: "Earlier requests" }).getByText("Which port").click();
    await eventually(headline).toContain("1 excerpt would be brought back");
    await eventually(() => first.innerText()).toMatch(
      /#3 Result of bash \.\/status\s+In the plan\s+Chosen.*BM25.*Coverage\s+100%/s,
    );
    await eventually(() => first.locator("mark").allInnerTexts()).toEqual(["staging", "database", "port"]);
    await first.getByRole("button").click();
    await eventually(() => first.innerText()).toContain(HOSTILE);
    await expectAccessible(page);

    const input = page.getByRole("searchbox", { name: /Request at call/ });
    await input.fill("ok, continue");
    await eventually(headline).toContain("names nothing to look for");
    await input.fill("zebra");
    await eventually(headline).toContain("Nothing before this call matches");
    await eventually(() => page.url()).toContain("query=zebra");

    await visit(`${address}&call=2&query=staging`);
    await eventually(headline).toContain("Nothing is folded at this call");
    await eventually(() => first.innerText()).toContain("In context");
    await first.getByRole("link").click();
    await eventually(() => page.url()).toMatch(/tab=transcript.*entry=e3/);
  });
});
