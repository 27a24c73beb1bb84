import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readExport } from "@plimsoll/engine/transfer/export-file";
import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { added, fact, filesHolding, INDIVIDUAL, journal, SHOP } from "../support/remembered.ts";

async function openMemory(sessions, agentFiles = {}) {
  const inspector = await openInspector(sessions, { agentFiles });
  const { page, sessionsDir } = inspector;
  await page.getByRole("link", { name: "Memory" }).click();
  return {
    ...inspector,
    ours: join(sessionsDir, "../../plimsoll"),
    rows: page.getByRole("list", { name: "Records" }).getByRole("button"),
    pane: page.getByRole("region", { name: "Record" }),
    press: (name) => page.getByRole("button", { name, exact: true }).click(),
    answer: () => eventually(() => page.locator(".screen-answer").innerText()),
  };
}

describeInBrowser("the Memory screen", () => {
  test("starts empty, refuses a secret, and adds a pin whose text stays text", async () => {
    const { page, pane, press, answer } = await openMemory({});
    await answer().toBe("Nothing is remembered yet.");
    await expectAccessible(page);
    await press("Add");
    await page.getByRole("radio", { name: "Pin" }).click();
    await page.getByLabel("Text").fill(`ghp_${"a1B2c3D4e5F6".repeat(3)}`);
    await press("Pin it");
    await page.getByRole("alert").getByText("secrets are never stored").waitFor();
    await page.getByLabel("Text").fill("<img src=x> is text");
    await page.keyboard.press("Control+Enter");
    await pane.getByText("<img src=x> is text").waitFor();
    await answer().toBe("Plimsoll remembers 1 pin.");
  });

  test("shows each kind, changes it, and leads from a source to the transcript", async () => {
    const { page, rows, pane, press, answer } = await openMemory({ "shop.jsonl": SHOP }, INDIVIDUAL);
    await answer().toBe("Plimsoll remembers 1 pin, 3 facts, 1 agreement and 1 trait.");
    await rows.getByText("Show the diff").click();
    await pane.getByText("Seeing the diff first saved me a revert.").waitFor();
    await expectAccessible(page);
    await rows.getByText("Run the tests").click();
    await press("Accept");
    await pane.getByText("open", { exact: true }).waitFor();
    await rows.getByText("Never push").click();
    await press("Unpin");
    await answer().toBe("Plimsoll remembers 3 facts, 1 agreement and 1 trait. 1 other has ended.");
    await press("Restore");
    await answer().toBe("Plimsoll remembers 1 pin, 3 facts, 1 agreement and 1 trait.");

    await rows.getByText("The staging port").click();
    await press("Correct");
    await page.getByLabel("Text").fill("The staging port is 8080.");
    await press("Save");
    const history = pane.getByRole("list", { name: "History" });
    await eventually(async () => (await history.innerText()).match(/(?<=^The staging port is )\d+/gm)).toEqual([
      "8080",
      "9042",
      "4711",
    ]);
    await history.getByRole("link").first().click();
    await page.getByText("We moved it.").waitFor();
    // The transcript adds the entry's call to the address a moment after it is drawn.
    await eventually(() => page.url()).toContain("tab=transcript&call=2&leaf=e4&entry=e4");
  });

  test("previews a removal, names the session that keeps the words, and exports the rest", async () => {
    const { page, rows, press, ours, sessionsDir, keyOf } = await openMemory({ "shop.jsonl": SHOP }, INDIVIDUAL);
    await rows.getByText("The staging port").click();
    await press("Remove…");
    await page.getByRole("dialog").getByText("shop.jsonl").waitFor();
    await expectAccessible(page);
    await press("Keep it");
    await eventually(() => rows.count()).toBe(6);
    await press("Remove…");
    await press("Remove for good");
    await eventually(() => rows.count()).toBe(5);
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await keyOf("shop.jsonl");
    await eventually(() => filesHolding(ours, "staging")).toEqual([]);
    expect(readFileSync(join(sessionsDir, "shop.jsonl"), "utf8")).toBe(SHOP);

    const [download] = await Promise.all([page.waitForEvent("download"), press("Export")]);
    const exported = JSON.stringify(readExport(await download.path()));
    expect([exported.includes("Never push"), exported.includes("staging")]).toEqual([true, false]);
  });

  test("draws a screenful of 10,000 records, filters them, and follows another writer", async () => {
    const many = Array.from({ length: 10_000 }, (_, n) => added(`f-${n}`, fact(`Service ${n} is in zone z${n}x.`)));
    const { page, rows, answer, ours } = await openMemory({}, { "plimsoll/data/memory.jsonl": journal(many) });
    await answer().toBe("Plimsoll remembers 10,000 facts.");
    await rows.first().waitFor();
    expect(await rows.count()).toBeLessThan(50);
    await page.getByLabel("Filter records").fill("Z777X");
    await eventually(() => rows.allInnerTexts()).toEqual([expect.stringContaining("Service 777")]);
    appendFileSync(
      join(ours, "data/memory.jsonl"),
      `\n${JSON.stringify(added("p-new", { kind: "pin", text: "Mind z777x." }))}`,
    );
    await eventually(() => rows.count()).toBe(2);
  });
});
