import { appendFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { exchange, HOSTILE, reply, sessionFile, user } from "./written-session.ts";

const PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";

/** Request n is entry 2n − 1, and its answer is call n. */
const turns = (count: number) =>
  Array.from({ length: count }, (_, n) => [
    user(`Request ${n + 1}.`),
    reply(`Answer ${n + 1}.${"\n\nMore.".repeat(n % 4)}`),
  ]).flat();

async function openTranscript(entries: object[], query = "", options = {}) {
  const inspector = await openInspector({ "s.jsonl": sessionFile({}, entries) }, options);
  await inspector.visit(`#/session/${await inspector.keyOf("s.jsonl")}?tab=transcript${query}`);
  const feed = inspector.page.getByRole("feed");
  return { ...inspector, feed, current: feed.locator("[aria-current]") };
}

function expectInView(locator: Locator) {
  const inView = (element: Element) => {
    const frame = element.closest(".transcript-scroller").getBoundingClientRect();
    const { top, bottom } = element.getBoundingClientRect();
    return top >= frame.top - 1 && bottom <= frame.bottom + 1;
  };
  return eventually(() => locator.evaluate(inView)).toBe(true);
}

describeInBrowser("the transcript", () => {
  test("shows each kind of entry as what it is, and hostile text as text", async () => {
    const markdown = `**Sure.** ${HOSTILE} ![plot](/plot.png) [run](javascript:void(0))\n\n\`\`\`ts\nconst a = 1; // one\n\`\`\``;
    const entries = [
      user([
        { type: "text", text: HOSTILE },
        { type: "image", mimeType: "image/png", data: PIXEL },
      ]),
      reply([
        { type: "thinking", thinking: "Let me see." },
        { type: "text", text: markdown },
      ]),
      ...exchange("bash", { command: "npm test" }, `42 passed ${HOSTILE}`),
      ...exchange(
        "edit",
        { path: "a.ts", edits: [{ oldText: "let a = 1;\nkept", newText: "let a = 'b';\nkept" }] },
        "Done",
      ),
      { type: "model_change", provider: "mock", modelId: "small" },
      reply([], { stopReason: "error", errorMessage: "Overloaded" }),
      { type: "compaction", summary: "So far, so good.", firstKeptEntryId: "e1", tokensBefore: 1000 },
      { type: "hologram", shape: "cube" },
    ];
    const { page, feed } = await openTranscript(entries, "", { viewport: { width: 1280, height: 1600 } });
    await feed.getByText("Failed Overloaded").waitFor();
    for (const shown of [`Sure. ${HOSTILE}`, "Image not loaded: plot", "mock/small", "Compaction", "Unknown entry"]) {
      await eventually(() => feed.innerText()).toContain(shown);
    }
    await feed.getByRole("button", { name: /npm test/ }).waitFor();
    expect(await feed.innerText()).not.toContain("42 passed");
    await eventually(() => feed.locator("del, ins").allInnerTexts()).toEqual(["let a = 1;", "let a = 'b';"]);
    await eventually(() => feed.locator(".markdown .hljs-keyword").innerText()).toBe("const");
    for (const fold of [/npm test/, /Thinking/, /hologram/]) await feed.getByRole("button", { name: fold }).click();
    await feed.getByText(`42 passed ${HOSTILE}`).waitFor();
    await feed.getByText("cube").waitFor();
    expect(await feed.locator("b, .markdown a").count()).toBe(0);
    await eventually(() =>
      feed.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth)),
    ).toEqual([1]);
    await expectAccessible(page);
  });

  test("follows the timeline, steps by keyboard, and links a reply to its context", async () => {
    const { page, feed, current } = await openTranscript(turns(200), "&call=100");
    const timeline = page.getByRole("slider", { name: "Call" });
    await expectInView(feed.getByText("Answer 100."));
    await timeline.press("Shift+ArrowRight");
    await expectInView(feed.getByText("Answer 110."));
    const steps = [
      ["n", "Request 111."],
      ["n", "Request 112."],
      ["k", "Answer 111."],
      ["Home", "Request 1."],
      ["j", "Answer 1."],
    ];
    for (const [key, text] of steps) {
      await page.keyboard.press(key);
      await expectInView(current.getByText(text));
      await eventually(() => current.evaluate((row) => row === document.activeElement)).toBe(true);
    }
    await eventually(() => timeline.getAttribute("aria-valuenow")).toBe("1");
    for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
    await page.locator('.context-tab[data-call="1"]').waitFor();
  });

  test("follows a session that Pi is writing, until the reader scrolls away", async () => {
    const { page, feed, sessionsDir } = await openTranscript(turns(30));
    const grow = (count: number) => {
      const written = sessionFile({}, turns(count - 1)).length;
      appendFileSync(join(sessionsDir, "s.jsonl"), sessionFile({}, turns(count)).slice(written));
    };
    await expectInView(feed.getByText("Answer 30."));
    grow(31);
    await expectInView(feed.getByText("Answer 31."));
    await feed.getByText("Answer 31.").hover();
    await page.mouse.wheel(0, -100_000);
    await expectInView(feed.getByText("Request 1."));
    grow(32);
    await page.getByText("32 requests").waitFor();
    await expectInView(feed.getByText("Request 1."));
  });

  test("is not fetched again when only other sessions change", async () => {
    const { page, feed, sessionsDir } = await openTranscript(turns(3));
    await feed.getByText("Request 3.").waitFor();
    async function addSession(id: string) {
      writeFileSync(join(sessionsDir, `${id}.jsonl`), sessionFile({ id }, [user(`About ${id}`)]));
      await page.getByRole("complementary").getByText(`About ${id}`).waitFor();
    }
    // The first change finds out how the file stands, and the second waits for that refresh to end.
    await addSession("one");
    await addSession("two");
    const asked: string[] = [];
    page.on("request", (request) => asked.push(new URL(request.url()).pathname));
    await addSession("three");
    expect(asked).not.toContain("/api/transcript");
  });

  test("reaches any of 100,000 entries while drawing few", async () => {
    const { page, feed } = await openTranscript(turns(50_000), "&entry=e77777");
    await expectInView(feed.getByText("Request 38889."));
    await page.getByRole("button", { name: "Follow the latest" }).click();
    await expectInView(feed.getByText("Answer 50000."));
    expect(await feed.getByRole("article").count()).toBeLessThan(40);
  });
});

describeInBrowser("search", () => {
  const log = `${"all is well\n".repeat(300)}${HOSTILE} quokka escaped\n${"all is well\n".repeat(300)}`;
  const FILES = {
    "zoo.jsonl": sessionFile({ id: "zoo" }, [
      ...turns(40),
      ...exchange("bash", { command: "cat zoo.log" }, log),
      ...turns(40),
      { ...user("Start again"), parentId: "e2" },
    ]),
    "pets.jsonl": sessionFile({ id: "pets" }, [user("Choose a pet"), reply("A quokka.")]),
  };

  async function openPalette() {
    const inspector = await openInspector(FILES);
    const { page } = inspector;
    await page.getByRole("main").getByText("2 sessions in").waitFor();
    await page.keyboard.press("Control+k");
    const palette = page.getByRole("dialog", { name: "Search" });
    await palette.waitFor();
    return { ...inspector, palette };
  }

  test("finds tool output on a branch that was left, and shows the match unfolded and marked", async () => {
    const { page, palette } = await openPalette();
    await page.keyboard.type("quokka escaped");
    await palette.getByText("1 match").waitFor();
    await eventually(() => palette.getByRole("option").innerText()).toContain("<b>bold</b> quokka escaped");
    expect((await palette.locator("mark").allInnerTexts()).join(" ")).toBe("quokka escaped");
    await expectAccessible(page);
    await page.keyboard.press("Enter");
    const marksInView = () => {
      const frame = document.querySelector(".transcript-scroller")?.getBoundingClientRect();
      const shown = ({ top, bottom }: DOMRect) => top >= frame.top && bottom <= frame.bottom;
      const ranges = [...(CSS.highlights.get("search-hit") ?? [])];
      return ranges.filter((range) => shown(range.getBoundingClientRect())).join(" ");
    };
    await eventually(() => page.evaluate(marksInView)).toBe("quokka escaped");
    await eventually(() => page.getByRole("slider", { name: "Call" }).getAttribute("aria-valuenow")).toBe("41");

    // The second time the row's text is there from the start.
    await page.keyboard.press("Control+k");
    await palette.getByRole("combobox").fill("escaped");
    await eventually(() => palette.locator("mark").allInnerTexts()).toEqual(["escaped"]);
    await page.keyboard.press("Enter");
    await eventually(() => page.evaluate(marksInView)).toBe("escaped");

    await page.keyboard.press("Enter");
    await page.getByText("quokka escaped").waitFor({ state: "detached" });
    await expectInView(page.getByText("cat zoo.log"));
  });

  test("jumps to a session by title, narrows to it, and jumps to a screen", async () => {
    const { page, palette } = await openPalette();
    await page.keyboard.type("choose");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Choose a pet" }).waitFor();
    await page.keyboard.press("Control+k");
    await palette.getByRole("combobox").fill("quokka");
    await palette.getByText("2 matches").waitFor();
    await page.keyboard.press("Tab");
    await palette.getByText("1 match").waitFor();
    await page.keyboard.press("Tab");
    await palette.getByRole("combobox").fill('"unbalanced (* AND');
    await palette.getByText("Nothing matches").waitFor();
    await palette.getByRole("combobox").fill("overv");
    await page.keyboard.press("Enter");
    await page.getByRole("heading", { name: "Overview" }).waitFor();
  });

  test("says when the index is not complete", async () => {
    const { page, palette } = await openPalette();
    const status = { revision: -1, indexing: { phase: "text", done: 1, total: 4 }, sources: [], error: null };
    await page.route("**/api/status", (route) => route.fulfill({ json: status }));
    await palette.getByText("Still indexing (25%)").waitFor();
    await page.keyboard.press("Escape");
    await palette.waitFor({ state: "detached" });
  });
});
