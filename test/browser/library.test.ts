import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { HOSTILE, reply, sessionFile, user } from "./written-session.ts";

const shop = [user("Fix the cart"), reply("Fixed.", { cost: 2 })];
const FILES = {
  "shop.jsonl": sessionFile({ id: "shop", cwd: "/work/shop" }, shop),
  "api.jsonl": sessionFile({ id: "api", cwd: "/work/api", day: 7 }, [
    user(HOSTILE),
    reply("No.", { cost: 1, model: "small" }),
  ]),
  "torn.jsonl": sessionFile({ id: "torn", cwd: "/work/shop", day: 6 }, [
    user("Add coupons"),
    "{not json",
    reply("Done.", { cost: 4 }),
  ]),
};

async function openList(files: Record<string, string> = FILES) {
  const inspector = await openInspector(files);
  const main = inspector.page.getByRole("main");
  await main.getByText(`${Object.keys(files).length} sessions in`).waitFor();
  const titles = () => main.getByRole("list").getByRole("link").allInnerTexts();
  return { ...inspector, main, titles, answer: () => main.locator(".screen-answer").innerText() };
}

describeInBrowser("the list of sessions", () => {
  test("opens with its total, and shows damage and hostile titles as text", async () => {
    const { page, main, titles, answer } = await openList();
    await eventually(answer).toContain("3 sessions in 2 projects cost $7.00");
    await eventually(titles).toEqual([HOSTILE, "Add coupons", "Fix the cart"]);
    await eventually(() => main.getByText("1 problem").getAttribute("title")).toContain("Line 3");
    expect(await page.locator("#root img").count()).toBe(0);
    await expectAccessible(page);
  });

  test("keeps its order and filters in the address", async () => {
    const { page, main, titles } = await openList();
    await main.getByRole("button", { name: "Cost" }).click();
    await eventually(titles).toEqual(["Add coupons", "Fix the cart", HOSTILE]);
    await main.getByRole("searchbox").fill("SHOP");
    await main.getByRole("button", { name: "1 damaged" }).click();
    await eventually(() => page.url()).toContain("sort=-cost&q=SHOP&damaged=1");
    await page.reload();
    await eventually(titles).toEqual(["Add coupons"]);
    await main.getByRole("searchbox").fill("nothing like it");
    await main.getByRole("button", { name: "Clear the filters" }).click();
    await eventually(titles).toHaveLength(3);
  });

  test("shows a new fork under its parent, and counts their shared spend once, as the overview does", async () => {
    const { main, sessionsDir, titles, answer, visit } = await openList();
    const header = { id: "fork", cwd: "/work/shop", parentSession: join(sessionsDir, "shop.jsonl") };
    const own = [{ type: "session_info", name: "Another way" }, reply("Again.", { cost: 0.5 })];
    writeFileSync(join(sessionsDir, "fork.jsonl"), sessionFile(header, [...shop, ...own]));
    await eventually(titles).toEqual([HOSTILE, "Add coupons", "Fix the cart", "Another way"]);
    await eventually(answer).toContain("$7.50");
    await eventually(() => main.getByRole("listitem").last().innerText()).toMatch(/fork.*\+\$0\.50/s);
    await visit("#/overview");
    await eventually(answer).toContain("4 sessions cost $7.50");
  });

  test("draws few of many rows, and the keyboard reaches the last and copies its command", async () => {
    const file = (n: number) => sessionFile({ id: `s${n}` }, [user(`Task ${n}`)]);
    const files = Object.fromEntries(Array.from({ length: 200 }, (_, n) => [`s${n}.jsonl`, file(100 + n)]));
    const { page, main, titles } = await openList(files);
    expect((await titles()).length).toBeLessThan(50);
    await main.getByRole("button", { name: "Session", exact: true }).click();
    await main.getByRole("button", { name: /200 sessions/ }).focus();
    for (const key of ["End", "ArrowUp", "Tab", "Enter"]) await page.keyboard.press(key);
    await eventually(() => page.evaluate(() => navigator.clipboard.readText())).toMatch(/pi --session .*s198\.jsonl/);
    for (const key of ["ArrowDown", "Enter"]) await page.keyboard.press(key);
    await page.getByRole("heading", { name: "Task 299" }).waitFor();
    await page.getByRole("complementary").locator('[aria-current="page"]', { hasText: "Task 299" }).waitFor();
  });

  test("with no sessions, says where it looked and offers the samples", async () => {
    const { page } = await openInspector({});
    await page.getByText(join("agent", "sessions")).waitFor();
    await expectAccessible(page);
    await page.getByRole("button", { name: "Open the samples" }).click();
    await page.getByRole("main").getByText("synthetic").first().waitFor();
  });
});

describeInBrowser("the overview", () => {
  test("each project, model and day leads to the sessions behind it", async () => {
    const { page, main, visit, titles, answer } = await openList();
    await visit("#/overview");
    await eventually(answer).toBe("3 sessions cost $7.00, 86% of it in shop. The cache served 75% of prompt tokens.");
    await expectAccessible(page);
    const links = [
      [main.getByRole("table").getByRole("link", { name: "shop" }), "$6.00", ["Add coupons", "Fix the cart"]],
      [main.getByRole("link", { name: "mock/small" }), "$1.00", [HOSTILE]],
      [main.locator(".day-columns [href]").first(), "$2.00", ["Fix the cart"]],
    ] as const;
    for (const [link, cost, sessions] of links) {
      await link.click();
      await eventually(titles).toEqual(sessions);
      await eventually(answer).toContain(cost);
      await page.goBack();
    }
  });
});
