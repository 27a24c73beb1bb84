import { writeFileSync } from "node:fs";
import { join } from "node:path";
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

/** A new host and page, which have listed the session and finished indexing, but never opened it. */
async function withList<Result>(browser: Browser, text: string, use: (page: Page) => Promise<Result>): Promise<Result> {
  const host = await startHost({ "long.jsonl": text });
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  try {
    page.setDefaultTimeout(120_000);
    await page.goto(host.url);
    await page.locator('a[href^="#/session/"]').first().waitFor();
    await page.waitForResponse(async (reply) => reply.url().endsWith("/status") && !(await reply.json()).indexing);
    return await use(page);
  } finally {
    await page.close();
    await host.stop();
  }
}

/** Milliseconds from the click to the end of the first frame that has the timeline. */
function timeOpening(page: Page): Promise<number> {
  return page.evaluate(async () => {
    const started = performance.now();
    document.querySelector<HTMLElement>('a[href^="#/session/"]')?.click();
    while (!document.querySelector(".timeline-chart canvas[width]")) await new Promise(requestAnimationFrame);
    await new Promise((painted) => setTimeout(painted));
    return performance.now() - started;
  });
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

  await page.mouse.move(box.x + box.width - 1, y);
  const scrub = await watchFrames(page, async () => {
    await page.mouse.down();
    await page.mouse.move(box.x + box.width / 10, y, { steps: GESTURE_STEPS });
    await page.mouse.up();
  });
  const zoom = await watchFrames(page, async () => {
    for (let step = 0; step < GESTURE_STEPS; step++) await page.mouse.wheel(0, step < GESTURE_STEPS / 2 ? -15 : 15);
  });
  return [
    frameRow(`Scrub across ${calls} calls`, scrub.gaps, `; ${scrub.contexts} contexts in ${scrub.gaps.length} frames`),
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

/** Ours starts at a click in the running app. The peer's is its whole command, which ends before any page is drawn. */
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
      const ourTimes: number[] = [];
      for (let round = 0; round < ROUNDS; round++) {
        writeFileSync(copy, text);
        peerTimes.push(timeNode([PI_CLI, "--export", copy, join(scratch, "export.html")], scratch).seconds * 1000);
        ourTimes.push(await withList(browser, text, timeOpening));
      }
      const [peer, ours] = [percentile(peerTimes, 0.5), percentile(ourTimes, 0.5)];
      rows.push({
        work: `Open ${entries.toLocaleString("en-US")} entries (${(text.length / 1e6).toFixed(0)} MB), to a painted timeline`,
        peer: `Pi's HTML export: ${peer.toFixed(0)} ms`,
        ours: `${ours.toFixed(0)} ms; ${(ours / peer).toFixed(2)}×`,
        target,
        met: ours <= limit(peer),
      });
    }
    return [...rows, ...(await withList(browser, text, gestureRows))];
  } finally {
    await browser.close();
  }
};
