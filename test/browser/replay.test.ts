import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { isFolded, play, startManagedPi } from "../support/played-work.ts";
import { workOf } from "../support/work.ts";
import { ShopSession } from "./shop-session.ts";

async function openSession(text: string, query = "", agentFiles = {}) {
  const inspector = await openInspector({ "shop.jsonl": text }, { agentFiles });
  await inspector.visit(`#/session/${await inspector.keyOf("shop.jsonl")}${query}`);
  const { page } = inspector;
  const textIn = (selector: string) => eventually(() => page.locator(selector).innerText());
  async function fill(label: string, value: string) {
    await page.getByLabel(label, { exact: true }).fill(value);
    await page.getByLabel(label, { exact: true }).press("Enter");
  }
  return { ...inspector, textIn, fill };
}

const shop = (calls: number) => new ShopSession().ask("Fix the cart").read(calls).text;

describeInBrowser("With Plimsoll", () => {
  test("replays a session, labels what is simulated, and shows a planned item's text", async () => {
    const { page, textIn } = await openSession(shop(150));
    await textIn(".budget").toContain("Reconstructed");
    await page.getByText("With Plimsoll", { exact: true }).click();
    await textIn(".screen-answer").toMatch(/simulated input costs \d+% less: \$[\d.]+ against \$[\d.]+ for Pi alone/);
    await eventually(() => page.url()).toContain("view=plimsoll");
    await textIn(".timeline").toMatch(/tokens simulated.*Recorded.*Pi alone, simulated.*\d+ folds?/s);
    await textIn(".budget").toContain("Simulated plan");

    await page.getByRole("button", { name: /^Summaries/ }).click();
    await page.getByRole("listbox", { name: "Items" }).getByRole("option").first().click();
    await textIn(".item-text").toMatch(/^Your latest steps.*#\d+ read src\/cart.ts/s);
    await expectAccessible(page);
    await page.getByRole("link", { name: "Cost", exact: true }).click();
    await textIn(".cost-tab").toMatch(/Recorded reported.*Pi alone simulated.*expires after 5 minutes/s);
    await expectAccessible(page);
  });

  test("tries a model from models.json and a budget, keeps them in the address, and names a mistake", async () => {
    const local = { api: "openai-completions", models: [{ id: "tiny", contextWindow: 40_000 }] };
    const { page, textIn, fill, allowFailedRequests } = await openSession(shop(100), "?view=plimsoll", {
      "models.json": { providers: { local } },
    });
    await fill("Model", "local/tiny");
    await textIn(".budget-total").toContain("40k window");
    await textIn(".screen-answer").toContain("uncached tokens");
    await fill("Soft limit", "0.5");
    await eventually(() => page.url()).toContain("softLimitRatio");
    await page.reload();
    await textIn(".plan-facts").toContain("Soft limit 20k");
    await textIn(".timeline-legend").toContain("Limits");

    allowFailedRequests();
    await fill("Other settings", "context.workingSetToken=5");
    await textIn("[role=alert]").toContain("Did you mean context.workingSetTokens?");
    await eventually(() => page.locator(".timeline").count()).toBe(0);
    await fill("Other settings", "");
    await textIn(".plan-facts").toContain("Soft limit 20k");
  });

  test("shows the progress of a replay, and cancels it", async () => {
    const { page, textIn } = await openSession(shop(3));
    await page.route("**/api/replay", () => {});
    await page.route("**/api/jobProgress", (route) => route.fulfill({ json: { done: 1, total: 3 } }));
    const started = page.waitForRequest("**/api/replay");
    await page.getByText("With Plimsoll", { exact: true }).click();
    await textIn(".screen-answer").toContain("1 of 3 calls");
    const cancelled = page.waitForRequest("**/api/cancelJob");
    await page.getByRole("button", { name: "Cancel" }).click();
    expect((await cancelled).postDataJSON()).toEqual({ id: (await started).postDataJSON().jobId });
    await textIn(".screen-answer").toContain("3,000 tokens");
  });
});

describeInBrowser("a managed session", () => {
  test("shows a fold's cause, the budget, and why an item was sent", async () => {
    await using pi = await startManagedPi({ model: "messages/32k" });
    const requests = await play(pi, workOf({ seed: 1, steps: 40, chat: 0.15 }));
    const plans = join("plimsoll", "data", "plans");
    const journal = join(plans, readdirSync(join(pi.agentDir, plans))[0]);
    const { page, textIn } = await openSession(readFileSync(await pi.sessionFile(), "utf8"), "?call=1&kind=user", {
      [journal]: readFileSync(join(pi.agentDir, journal)),
    });
    await textIn(".budget").toMatch(/As sent.*32k window.*Hard limit.*Estimated [\d,]+, reported [\d,]+ \(cold/s);
    await page.getByRole("button", { name: /^\d+ folds?$/ }).click();
    await page.locator(`.context-tab[data-call="${requests.findIndex(isFolded) + 1}"]`).waitFor();
    await textIn(".plan-facts").toContain("Folded: ");
    await page.getByRole("option", { name: /Never touch the public API/ }).click();
    await textIn(".item-facts").toContain("Your words outlast every fold");
    await expectAccessible(page);
  });
});
