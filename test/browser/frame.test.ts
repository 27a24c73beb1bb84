import type { Page } from "playwright-core";
import { test } from "vitest";
import { describeInBrowser, eventually, openInspector } from "../support/browser.ts";

function dropFile(page: Page) {
  return page.locator("main").evaluate((target) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([""], "old.jsonl"));
    target.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  });
}

describeInBrowser("the frame", () => {
  test("in a browser, a dropped file gets the command that opens it", async () => {
    const { page } = await openInspector({});
    await dropFile(page);
    await eventually(() => page.getByRole("alert").innerText()).toMatch(/old\.jsonl.*plimsoll open --browser PATH/);
  });

  test("in the desktop app, a dropped file goes to the shell", async () => {
    const { page } = await openInspector({});
    await page.evaluate("window.plimsoll = { openDropped: async (file) => { window.dropped = file.name; } }");
    await dropFile(page);
    await eventually(() => page.evaluate("window.dropped")).toBe("old.jsonl");
  });

  test("says so when the host has stopped", async () => {
    const { page, stop, allowFailedRequests } = await openInspector({});
    allowFailedRequests();
    await stop();
    await page.getByRole("complementary").getByText("Plimsoll is not answering").first().waitFor();
  });
});
