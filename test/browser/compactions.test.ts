import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { exchange, HOSTILE, reply, sessionFile, user } from "./written-session.ts";

const CART = Array.from({ length: 40 }, (_, n) => `export const price${n} = cents(${n});`).join("\n");
const sources = { firstId: "e1", lastId: "e4", count: 4 };
const plimsoll = {
  version: 1,
  method: "model",
  reason: "manual",
  model: "mock/large",
  calls: 2,
  unquoted: 0,
  nodes: [
    { id: "part", kind: "segment", children: [], sources, text: "The first part." },
    { id: "root", kind: "aggregate", children: ["part"], sources },
  ],
};

/** Compactions at e6 and e10, before calls 3 and 5. */
const ENTRIES = [
  user("Never push to <b>main</b>."),
  ...exchange("read", { path: "src/cart.ts" }, CART),
  reply("I have read it."),
  user("Now add the discount."),
  {
    type: "compaction",
    summary: `## Goal\nUse \`cents\`, \`TAX_RATE\` and "half off". ${HOSTILE}`,
    firstKeptEntryId: "e5",
  },
  ...exchange("read", { path: "src/cart.ts" }, CART),
  reply("Added."),
  { type: "compaction", summary: "Now add the discount.", firstKeptEntryId: "e9", details: { plimsoll } },
  reply("Done."),
];

async function openCompactions(entries: object[], query: string) {
  const inspector = await openInspector({ "s.jsonl": sessionFile({}, entries) });
  await inspector.visit(`#/session/${await inspector.keyOf("s.jsonl")}?${query}`);
  return inspector.page;
}

describeInBrowser("the Compactions tab", () => {
  test("says what was lost, marks what has no source, and leads to the transcript", async () => {
    const page = await openCompactions(ENTRIES, "tab=compactions&call=3");
    await page.getByText(/^This compaction lost 1 file and the wording of your only message/).waitFor();
    const summary = page.getByRole("region", { name: "Summary" });
    await eventually(() => summary.locator("mark").allTextContents()).toEqual(["TAX_RATE", '"half off"']);
    await eventually(() => summary.textContent()).toContain(HOSTILE);

    await page.getByRole("heading", { name: "Your messages" }).click();
    await eventually(() => page.getByRole("group", { name: "Your messages" }).getByRole("link").textContent()).toBe(
      "Never push to <b>main</b>.Not found",
    );
    await expectAccessible(page);

    await page.getByRole("group", { name: "Fetched again" }).getByRole("link", { name: "Call 3" }).click();
    await page.getByRole("feed").locator("[aria-current]").getByText("src/cart.ts").first().waitFor();
  });

  test("opens on the latest, shows its graph, and follows the picker", async () => {
    const page = await openCompactions(ENTRIES, "tab=compactions");
    await page.getByText("Plimsoll, with mock/large").waitFor();
    await page.getByRole("radio", { name: "Graph" }).check();
    await page.getByRole("button", { name: "Show its text" }).last().click();
    await page.getByText("The first part.").waitFor();
    await expectAccessible(page);

    await page.getByRole("combobox", { name: "Compaction" }).selectOption("e6");
    await page.getByText("Pi", { exact: true }).waitFor();
    await eventually(() => page.getByRole("slider").getAttribute("aria-valuenow")).toBe("3");
  });

  test("a mark on the timeline leads here", async () => {
    const page = await openCompactions(ENTRIES, "call=3");
    const cursor = await page.locator('.timeline-cursor[data-purpose="chosen"]').boundingBox();
    await page.mouse.click(cursor.x, cursor.y - 8);
    await page.getByText(/^This compaction lost 1 file and the wording of your only message/).waitFor();
  });

  test("draws only the replaced entries in view, and reaches the last by keyboard", async () => {
    const turns = Array.from({ length: 500 }, (_, n) => [user(`Request ${n + 1}.`), reply(`Answer ${n + 1}.`)]).flat();
    const page = await openCompactions([...turns, { type: "compaction", summary: "" }], "tab=compactions");
    const links = page.getByRole("list", { name: "Replaced entries" }).getByRole("link");
    await links.first().press("End");
    await eventually(() => page.locator(":focus").innerText()).toContain("Answer 500.");
    expect(await links.count()).toBeLessThan(50);
    await page.keyboard.press("Enter");
    await eventually(() => page.getByRole("feed").locator("[aria-current]").textContent()).toContain("Answer 500.");
  });

  test("explains itself when there was no compaction", async () => {
    const page = await openCompactions([user("Hello"), reply("Hi")], "tab=compactions");
    await page.getByRole("heading", { name: "This session was never compacted" }).waitFor();
    await expectAccessible(page);
  });
});
