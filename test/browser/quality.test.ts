import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { cleanEnvironment } from "../support/pi-home.ts";
import { scratchFolder } from "../support/session-files.ts";
import { KEY } from "./switched-session.ts";
import { exchange, HOSTILE, reply, sessionFile, user } from "./written-session.ts";

const CLI = join(import.meta.dirname, "../../dist/cli.js");
const LINE = "const grandTotal = unitPrice * orderedQuantity;";
const edit = (oldText: string, newText: string) =>
  exchange("edit", { path: "src/cart.ts", edits: [{ oldText, newText }] }, "Done");

/** Of two edits, the second replaces a line that a compaction had removed. */
const CART = sessionFile({ id: "cart", cwd: "/work/shop" }, [
  user(`Fix the cart ${HOSTILE} with ${KEY}`),
  ...exchange("read", { path: "src/cart.ts" }, `${LINE}\nconst shipping = flatRate + handlingFee;\n`),
  ...edit("const shipping = flatRate + handlingFee;", "const shipping = 0;"),
  { type: "compaction", summary: "src/cart.ts was read.", firstKeptEntryId: null, tokensBefore: 1000 },
  user("Go on"),
  ...edit(LINE, "const grandTotal = 0;"),
]);
const HELLO = sessionFile({ id: "hello", cwd: "/work/chat", day: 20 }, [user("Hello"), reply("Hi")]);

async function openQuality(sessions = { "cart.jsonl": CART, "hello.jsonl": HELLO }) {
  const inspector = await openInspector(sessions);
  const { page } = inspector;
  await page.getByText(`${Object.keys(sessions).length} sessions in`).waitFor();
  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: "Quality" }).click();
  const textIn = (selector: string) => eventually(() => page.locator(selector).first().innerText());
  const press = (name: string | RegExp) => page.getByRole("button", { name }).press("Enter");
  async function exported(format: string, titles = false) {
    await press("Export");
    await page.getByRole("radio", { name: format }).check();
    await page.getByLabel("Include session titles").setChecked(titles);
    const [download] = await Promise.all([page.waitForEvent("download"), press("Save report")]);
    const path = join(scratchFolder(), download.suggestedFilename());
    await download.saveAs(path);
    return path;
  }
  return { ...inspector, agentDir: join(inspector.sessionsDir, "../.."), textIn, press, exported };
}

describeInBrowser("Quality", () => {
  test("leads from the answer through a group and a session to the lost text", async () => {
    const { page, textIn, press } = await openQuality();
    await textIn(".screen-header").toMatch(/not whether the task succeeded.*Over 4 calls in 2 sessions/s);
    await textIn("tr:has-text('Edit recall')").toMatch(/50\.0%/);
    await textIn(".quality-groups tr:has-text('Hello')").toMatch(/^[^%]*not measured[^%]*$/);
    await page.locator(".quality-chart").waitFor();
    await expectAccessible(page);

    await page.getByRole("radio", { name: "Project" }).check();
    await page.locator(".quality-groups").getByRole("link", { name: /shop/ }).press("Enter");
    await textIn(".quality-groups tbody").toContain(HOSTILE);
    await page.locator(".quality-groups tbody a").press("Enter");
    await page.getByRole("radiogroup", { name: "Whose misses" }).getByLabel("Recorded").check();
    await page.getByLabel("Kind of miss").selectOption("edit");
    await press(/^Call 3 edit/);
    await eventually(() => page.url()).toMatch(/side=recorded&missed=edit&miss=\d/);
    await page.reload();
    await textIn(".quality-lost").toContain(LINE);
    await expectAccessible(page);
    await page.getByRole("link", { name: "Last seen here" }).press("Enter");
    await eventually(() => page.url()).toMatch(/tab=transcript&call=3.*entry=e3/);
  });

  test("compares two settings, and names a mistake in one", async () => {
    const { page, textIn, allowFailedRequests } = await openQuality();
    await page.getByRole("radio", { name: "Two settings" }).check();
    const field = page.getByLabel("Second settings");
    await field.fill("context.ledgerTokens=900");
    await field.press("Enter");
    await textIn(".quality-cards").toMatch(/^Plimsoll\s+simulated.*ledgerTokens=900\)\s+simulated/s);
    allowFailedRequests();
    await field.fill("context.softLimitRatio=2");
    await field.press("Enter");
    await textIn("[role=alert]").toContain("context.softLimitRatio must be");
  });

  test("applies a point of the curve, writing just what it said", async () => {
    const { page, textIn, press, agentDir } = await openQuality();
    await page.getByRole("radio", { name: /^2×/ }).check();
    await textIn(".quality-apply").toMatch(/Writes these keys to .*plimsoll\.json/);
    const promised = (await page.locator(".quality-apply dl > div").allInnerTexts()).map((line) => {
      const [, key, value] = /^context\.(\w+).*→ ([\d,]+)$/s.exec(line);
      return [key, Number(value.replaceAll(",", ""))];
    });
    await press("Apply to my settings");
    await textIn(".quality-apply").toContain("Saved.");
    const { context } = JSON.parse(readFileSync(join(agentDir, "plimsoll.json"), "utf8"));
    expect(Object.entries(context)).toEqual(promised);
  });

  test("waits to be asked on a large library, and can be cancelled and resumed", async () => {
    const calls = Array.from({ length: 200 }, () => [user("And?"), reply("Yes")]).flat();
    const files = Array.from({ length: 26 }, (_, n) => [`${n}.jsonl`, sessionFile({ id: `s${n}`, day: n + 1 }, calls)]);
    const { page, textIn, press } = await openQuality(Object.fromEntries(files));
    await textIn("main .state").toContain("5,200 calls in 26 sessions");
    // Held back, so that it cannot finish before it is cancelled.
    await page.route("**/api/quality", () => {}, { times: 1 });
    await Promise.all([page.waitForRequest("**/api/quality"), press("Score the latest 20")]);
    await page.getByRole("progressbar", { name: "Calls scored" }).waitFor();
    await Promise.all([page.waitForRequest("**/api/cancelJob"), press("Cancel")]);
    await press("Resume");
    await textIn(".screen-answer").toContain("Over 4,000 calls in 20 sessions");
    await textIn(".quality-curve").toContain("Plot the curve");
  });

  test("goes on following the library while a scoring run is under way", async () => {
    const { page, sessionsDir } = await openInspector({ "cart.jsonl": CART });
    await page.getByText("1 session in").waitFor();
    await page.route("**/api/quality", () => {});
    await page.keyboard.press("Control+k");
    await Promise.all([page.waitForRequest("**/api/quality"), page.getByRole("option", { name: "Quality" }).click()]);
    const listed = page.waitForResponse(
      async (response) => response.url().endsWith("/api/sessions") && (await response.text()).includes("hello.jsonl"),
    );
    writeFileSync(join(sessionsDir, "hello.jsonl"), HELLO);
    expect((await listed).ok()).toBe(true);
  });

  test("exports a report with the screen's figures and the command's bytes", async () => {
    const { page, exported, agentDir } = await openQuality();
    const path = await exported("HTML");
    expect(path).toMatch(/plimsoll-report\.html$/);
    expect(readFileSync(path, "utf8")).not.toMatch(/cart|shop|grandTotal/);
    const env = cleanEnvironment(join(agentDir, ".."), agentDir);
    const printed = (format) => spawnSync(process.execPath, [CLI, "report", "--format", format], { env }).stdout;
    expect(String(printed("html"))).toBe(readFileSync(path, "utf8"));
    expect(printed("csv")).toEqual(readFileSync(await exported("CSV")));

    const figures = async (cells) => (await cells.allInnerTexts()).map((text) => text.trim().split("\n")[0]);
    const report = await page.context().newPage();
    await report.goto(pathToFileURL(await exported("HTML", true)).href);
    const onScreen = await figures(page.locator(".quality-measures td"));
    expect(onScreen).toContain("50.0%");
    expect(await figures(report.locator(".measures:not(.costs) td"))).toEqual(onScreen);
    expect(await report.locator(".answer").innerText()).toBe(await page.locator(".screen-answer").innerText());
    expect(await report.locator("main").innerText()).toContain(HOSTILE);
    expect(await report.content()).not.toContain(KEY.slice(0, 14));
    await expectAccessible(report);
  });
});
