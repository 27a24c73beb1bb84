import { globSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheDatabasePath } from "@plimsoll/engine/storage/cache-location";
import { SAVED_ENTRIES, timelinesFolder } from "@plimsoll/inspector/library/saved-timelines";
import type { Browser, Page } from "playwright-core";
import { findChromium } from "../../scripts/chromium.ts";
import { launchChromium, startHost } from "../../test/support/inspector-host.ts";
import { PI_CLI } from "../../test/support/pi-rpc.ts";
import { type Benchmark, percentile, type Row } from "../benchmark.ts";
import { longSession } from "../long-session.ts";
import { timeNode } from "../timed-process.ts";

const ROUNDS = 3;
const GESTURE_STEPS = 240;
/** Two frames at 60 Hz. */
const SMOOTH_FRAME_MS = 34;

const SIZES = [
  { entries: 1000, target: "300 ms", limit: (): number => 300 },
  { entries: 20_000, target: "a fifth", limit: (peerMs: number): number => peerMs / 5 },
];

const OPENINGS = {
  unsaved: "for the first time, with no saved timeline",
  saved: "for the first time, once the background work is done",
  again: "again, with no saved timeline",
};

const LINK = 'main a[href^="#/session/"]';

/** A new host and page, which have listed the session and finished their work in the background. */
async function withList<Result>(
  browser: Browser,
  text: string,
  use: (page: Page, timelines: string) => Promise<Result>,
): Promise<Result> {
  const host = await startHost({ "long.jsonl": text });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  try {
    page.setDefaultTimeout(120_000);
    await page.goto(host.url);
    await page.locator(LINK).first().waitFor();
    await page.waitForResponse(async (reply) => reply.url().endsWith("/status") && !(await reply.json()).indexing);
    const timelines = timelinesFolder(cacheDatabasePath(join(host.sessionsDir, "../..")));
    // A short session's is never saved.
    const isLong = text.split("\n").length > SAVED_ENTRIES.fewest;
    while (isLong && globSync("*.jsonl", { cwd: timelines }).length === 0) await page.waitForTimeout(100);
    return await use(page, timelines);
  } finally {
    await page.close();
    await host.stop();
  }
}

/** Milliseconds from the click to the end of the first frame that has the timeline. */
function timeOpening(page: Page): Promise<number> {
  return page.evaluate(async (link) => {
    const started = performance.now();
    document.querySelector<HTMLElement>(link)?.click();
    while (!document.querySelector(".timeline-chart canvas[width]")) await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - started;
  }, LINK);
}

async function timeUnsaved(page: Page, timelines: string): Promise<{ first: number; again: number }> {
  rmSync(timelines, { recursive: true, force: true });
  const first = await timeOpening(page);
  await page.locator(".context-tab").waitFor();
  // A new page holds none of the answers.
  await page.goBack();
  await page.reload();
  await page.locator(LINK).waitFor();
  return { first, again: await timeOpening(page) };
}

/** The time between frames, and how many calls' contexts were shown, during a gesture. */
async function watchFrames(page: Page, gesture: () => Promise<void>): Promise<{ gaps: number[]; contexts: number }> {
  const watch = await page.evaluateHandle(() => {
    const seen = { times: [] as number[], calls: new Set<unknown>(), running: true };
    requestAnimationFrame(function frame(time) {
      seen.times.push(time);
      seen.calls.add(document.querySelector<HTMLElement>(".context-tab")?.dataset.call);
      if (seen.running) requestAnimationFrame(frame);
    });
    return seen;
  });
  await gesture();
  return watch.evaluate((seen) => {
    seen.running = false;
    return {
      gaps: seen.times.slice(1).map((time, frame) => time - (seen.times[frame] ?? 0)),
      contexts: seen.calls.size,
    };
  });
}

async function gestureRows(page: Page): Promise<Row[]> {
  await timeOpening(page);
  await page.locator(".context-tab").waitFor();
  const chart = page.getByRole("slider");
  const calls = Number(await chart.getAttribute("aria-valuemax")).toLocaleString("en-US");
  const box = await chart.boundingBox();
  if (!box) throw new Error("The timeline is not on screen.");
  const y = box.y + box.height / 2;

  const drag = async (): Promise<void> => {
    await page.mouse.move(box.x + box.width - 1, y);
    await page.mouse.down();
    await page.mouse.move(box.x + box.width / 10, y, { steps: GESTURE_STEPS });
    await page.mouse.up();
  };
  const scrub = await watchFrames(page, drag);
  const zoom = await watchFrames(page, async () => {
    for (let step = 0; step < GESTURE_STEPS; step++) await page.mouse.wheel(0, step < GESTURE_STEPS / 2 ? -15 : 15);
  });
  await page.getByRole("link", { name: "Transcript", exact: true }).click();
  await page.locator(".session-panel article").first().waitFor();
  const reading = await watchFrames(page, drag);
  return [
    frameRow(`Scrub across ${calls} calls`, scrub.gaps, `; ${scrub.contexts} contexts in ${scrub.gaps.length} frames`),
    frameRow("The same, with the transcript open", reading.gaps, ""),
    frameRow(`Zoom in and out of ${calls} calls`, zoom.gaps, ""),
  ];
}

function frameRow(work: string, gaps: number[], note: string): Row {
  const [median, p95, worst] = [0.5, 0.95, 1].map((share) => percentile(gaps, share).toFixed(0));
  return {
    work,
    peer: "",
    ours: `frames: median ${median} ms, p95 ${p95} ms, worst ${worst} ms${note}`,
    target: `p95 within ${SMOOTH_FRAME_MS} ms`,
    met: percentile(gaps, 0.95) <= SMOOTH_FRAME_MS,
  };
}

/** Ours runs from a click in the running app to a painted timeline. The peer's is its whole command, which ends before any page is drawn. */
export const run: Benchmark = async ({ sessions, scratch }) => {
  const executable = findChromium();
  if (!executable) return [{ work: "Open a session", peer: "", ours: "skipped: no Chromium", target: "", met: null }];
  const browser = await launchChromium(executable);
  const rows: Row[] = [];
  try {
    let text = "";
    for (const { entries, target, limit } of SIZES) {
      text = longSession(sessions, entries);
      const copy = join(scratch, "copy.jsonl");
      const peerTimes: number[] = [];
      const times: Record<keyof typeof OPENINGS, number[]> = { unsaved: [], saved: [], again: [] };
      for (let round = 0; round < ROUNDS; round++) {
        writeFileSync(copy, text);
        peerTimes.push(timeNode([PI_CLI, "--export", copy, join(scratch, "export.html")], scratch).seconds * 1000);
        const { first, again } = await withList(browser, text, timeUnsaved);
        times.unsaved.push(first);
        times.again.push(again);
        times.saved.push(await withList(browser, text, timeOpening));
      }
      const peer = percentile(peerTimes, 0.5);
      for (const opening of ["saved", "unsaved", "again"] as const) {
        const ours = percentile(times[opening], 0.5);
        rows.push({
          work: `Open ${entries.toLocaleString("en-US")} entries (${(text.length / 1e6).toFixed(0)} MB) ${OPENINGS[opening]}`,
          peer: `Pi's HTML export: ${peer.toFixed(0)} ms`,
          ours: `${ours.toFixed(0)} ms; ${(ours / peer).toFixed(2)}×`,
          target,
          met: ours <= limit(peer),
        });
      }
    }
    return [...rows, ...(await withList(browser, text, gestureRows))];
  } finally {
    await browser.close();
  }
};
