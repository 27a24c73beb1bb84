import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { CART, ShopSession } from "./shop-session.ts";

/** Calls 1 to 20, an expired cache on call 21, and a compaction before call 31 of 40. */
const longSession = () => new ShopSession().ask("Fix the cart").read(20).idle().read(10).compact().read(10);

async function openSession(text: string, query = "") {
  const inspector = await openInspector({ "shop.jsonl": text });
  const { page } = inspector;
  await inspector.visit(`#/session/${await inspector.keyOf("shop.jsonl")}${query}`);
  const timeline = page.getByRole("slider", { name: "Call" });
  return {
    ...inspector,
    timeline,
    items: page.getByRole("listbox", { name: "Items" }),
    /** Waits until the timeline and the context below it both show a call. */
    async expectCall(call: number) {
      await eventually(() => timeline.getAttribute("aria-valuenow")).toBe(String(call));
      await page.locator(`.context-tab[data-call="${call}"]`).waitFor();
    },
  };
}

describeInBrowser("the timeline", () => {
  test("opens on the last call, with its answer, and paints in both themes", async () => {
    const { page, timeline, expectCall } = await openSession(longSession().text);
    await expectCall(40);
    await eventually(() => page.locator("main header").innerText()).toMatch(/Fix the cart.*40 calls.*6,500 tokens/s);
    for (const colorScheme of ["dark", "light"] as const) {
      await page.emulateMedia({ colorScheme });
      const paintsToolResults = (canvas: HTMLCanvasElement) => {
        const { data } = canvas.getContext("2d").getImageData(canvas.width * 0.72, canvas.height / 2, 1, 1);
        const hex = [...data.slice(0, 3)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
        return `#${hex}` === getComputedStyle(canvas).getPropertyValue("--kind-toolResult");
      };
      await eventually(() => timeline.locator("canvas").evaluate(paintsToolResults)).toBe(true);
    }
    await expectAccessible(page);
  });

  test("scrubs by keys and by dragging, with an address but no steps in the history", async () => {
    const { page, timeline, expectCall } = await openSession(longSession().text);
    const steps = await page.evaluate(() => history.length);
    const keys = { Home: 1, ArrowRight: 2, "Shift+ArrowRight": 12, "]": 21, End: 40, "[": 31 };
    for (const [key, call] of Object.entries(keys)) {
      await timeline.press(key);
      await expectCall(call);
    }
    const { x, y, width, height } = await timeline.boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.locator(".call-card").getByText("Tool results").waitFor();
    await page.mouse.down();
    await page.mouse.move(x - 50, y + height * 2, { steps: 20 });
    await page.mouse.up();
    await expectCall(1);
    await eventually(() => page.url()).toMatch(/call=1$/);
    expect(await page.evaluate(() => history.length)).toBe(steps);
    await page.reload();
    await expectCall(1);
  });

  test("zooms around the pointer, pans, and shows all again", async () => {
    const { page, timeline, expectCall } = await openSession(longSession().text);
    const clickLeftEdge = () => timeline.click({ position: { x: 2, y: 60 } });
    const { width } = await timeline.boundingBox();
    await timeline.hover({ position: { x: width - 1, y: 60 } });
    await page.mouse.wheel(0, -2000);
    await page.locator(".timeline-extent").waitFor();
    await clickLeftEdge();
    await expectCall(28);
    await timeline.press("a");
    await clickLeftEdge();
    await expectCall(25);
    await page.getByRole("button", { name: "Show all calls" }).click();
    await clickLeftEdge();
    await expectCall(1);
  });

  test("follows a session that Pi is writing, until a call is chosen", async () => {
    const session = new ShopSession().ask("Fix the cart").read(3);
    const { timeline, sessionsDir, expectCall } = await openSession(session.text);
    const addCall = () => {
      const { length } = session.text;
      appendFileSync(join(sessionsDir, "shop.jsonl"), session.read(1).text.slice(length));
    };
    await expectCall(3);
    addCall();
    await expectCall(4);
    await timeline.press("ArrowLeft");
    addCall();
    await eventually(() => timeline.getAttribute("aria-valuemax")).toBe("5");
    await expectCall(3);
  });
});

describeInBrowser("the context and cost of a session", () => {
  test("leads from the list of sessions to a call, its items of one kind, and the text of one", async () => {
    const { page, items, visit, timeline, expectCall } = await openSession(longSession().text);
    await visit("#/");
    await page.getByRole("searchbox", { name: "Filter sessions" }).fill("cart");
    await page.getByRole("main").getByText("Fix the cart").click();
    await expectCall(40);
    await timeline.press("Home");
    for (let step = 0; step < 5; step++) await page.getByRole("button", { name: "Next call" }).click();
    await expectCall(6);
    await page.getByRole("region", { name: "Budget" }).getByText("Tool results").click();
    await eventually(() => items.getByRole("option").count()).toBe(5);
    await items.press("ArrowDown");
    await eventually(() => page.getByRole("region", { name: "Text as sent" }).textContent()).toContain(CART);
    await expectAccessible(page);
    await items.press("ArrowRight");
    await eventually(() => items.getByRole("option").count()).toBe(6);
    await page.getByRole("link", { name: "Show in transcript" }).click();
    await eventually(() => page.url()).toMatch(/tab=transcript.*entry=e\d+/);
    await page.goBack();
    await items.getByRole("option", { selected: true }).waitFor();
  });

  test("after a compaction, it shows what left and why", async () => {
    const { page, items, expectCall } = await openSession(longSession().text);
    await page.getByRole("button", { name: "1 compaction" }).click();
    await expectCall(31);
    const change = page.getByRole("region", { name: "Change from the previous call" });
    await eventually(() => change.innerText()).toMatch(/Since call 30.*−14,500 tokens.*1 item added.*items removed/s);
    await page.getByRole("radio", { name: /^Left out/ }).check();
    await eventually(() => items.getByRole("option").first().innerText()).toContain("Compacted before call 31");
  });

  test("a cache miss has a price and a cause, and it and each finding lead to their call", async () => {
    const { page, items, expectCall } = await openSession(longSession().text, "?tab=cost");
    const miss = page.getByRole("row", { name: /Idle for 3 hours/ });
    // 11,500 tokens written again at $3.75 a million, where reading them costs $0.30.
    await eventually(() => miss.innerText()).toMatch(/11,500\s+\$0\.04/);
    await expectAccessible(page);
    await page
      .getByRole("row", { name: /Reading the cache/ })
      .getByRole("button")
      .click();
    await eventually(() => page.locator(".ranked-calls:focus tbody tr").first().innerText()).toMatch(
      /Call 30\s+16,000/,
    );
    await miss.getByRole("link").click();
    await expectCall(21);
    await page.goBack();
    await page.getByRole("listitem").filter({ hasText: "cart.ts" }).first().getByRole("link").click();
    await page.getByText("One finding’s items").waitFor();
    await eventually(() => items.getByRole("option").first().innerText()).toContain("src/cart.ts");
  });

  test("markup in a session stays text", async () => {
    const markup = '<img src="missing.png" onerror="console.error(1)"><b>bold</b>';
    const session = new ShopSession();
    session.model = markup;
    const { page, items } = await openSession(session.ask(markup).read(4, markup, markup.repeat(30)).text);
    await eventually(() => page.getByRole("heading", { level: 1 }).innerText()).toBe(markup);
    await page.getByRole("region", { name: "Budget" }).getByText("Tool results").click();
    await items.getByRole("option").first().click();
    await eventually(() => page.getByRole("region", { name: "Text as sent" }).innerText()).toContain(markup);
    expect(await page.locator("img, b").count()).toBe(0);
    await page.getByRole("link", { name: "Cost", exact: true }).click();
    await page.getByText("Where the money went").waitFor();
    expect(await page.locator("img, b").count()).toBe(0);
  });
});

describeInBrowser("a session's header", () => {
  test("picks a branch, and Back returns to the other", async () => {
    const session = new ShopSession().ask("Fix the cart").read(2);
    const fork = session.leaf;
    session.ask("Try rounding").read(3);
    session.leaf = fork;
    const { page, expectCall } = await openSession(session.ask("Try integers").read(1).text, "?call=4");
    await page.getByText("Call 4 is not on this branch.").waitFor();
    await expectCall(6);
    const picker = page.getByRole("combobox", { name: "Branch" });
    await picker.selectOption(await picker.getByRole("option", { name: /Try rounding/ }).getAttribute("value"));
    await expectCall(5);
    await page.goBack();
    await expectCall(6);
  });

  test("names the line of a problem, and copies the command that resumes the session", async () => {
    const session = new ShopSession().ask("Fix the cart").read(1);
    session.text += '{"type":"message","id":\n';
    const { page, expectCall } = await openSession(session.read(1).text);
    await expectCall(2);
    await page.getByRole("button", { name: "Resume in Pi" }).click();
    await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/pi --session .*shop\.jsonl/);
    await page.getByRole("button", { name: "1 problem in the file" }).click();
    await eventually(() => page.getByRole("dialog").innerText()).toContain("Line 5");
    await expectAccessible(page);
  });

  test("labels a bundled sample as synthetic", async () => {
    const { page, visit, keyOf } = await openInspector({});
    await page.getByRole("button", { name: /sample/i }).click();
    await visit(`#/session/${await keyOf("synthetic-long.jsonl")}`);
    await page.getByRole("heading", { name: "(synthetic)" }).waitFor();
    await page.getByRole("button", { name: /model switch/ }).click();
    await page.getByRole("listbox", { name: "Items" }).waitFor();
    await expectAccessible(page);
  });

  test("says when there are no calls, and when there is no such session", async () => {
    const { page, visit, allowFailedRequests } = await openSession(new ShopSession().ask("Fix the cart").text);
    await page.getByText("No calls yet").waitFor();
    allowFailedRequests();
    await visit("#/session/missing");
    await page.getByRole("button", { name: "Try again" }).waitFor();
    await expectAccessible(page);
  });
});
