// Drives the built inspector in Chromium. A test fails if its page logs an error or asks for anything remote.
import { AxeBuilder } from "@axe-core/playwright";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, describe, expect, onTestFinished } from "vitest";
import { findChromium } from "../../scripts/chromium.ts";
import { type InspectorHost, launchChromium, startHost } from "./inspector-host.ts";
import type { Files } from "./pi-home.ts";

/** Only a failing test waits this long. A passing one can need half of it when the machine is busy. */
const PATIENCE_MS = 60_000;

const executable = findChromium();
let browser: Promise<Browser> | undefined;

/** A suite of browser tests, skipped where there is no browser. */
export function describeInBrowser(name: string, suite: () => void) {
  if (!executable) return describe.skip(`${name} (no Chromium or Chrome: set PLIMSOLL_CHROMIUM)`, suite);
  return describe(name, () => {
    afterAll(async () => {
      await (await browser)?.close();
      browser = undefined;
    });
    suite();
  });
}

export interface Inspector extends InspectorHost {
  page: Page;
  /** Goes to an address such as `#/overview`. */
  visit(hash: string): Promise<void>;
  /** The key of the session in this file, once it is listed. */
  keyOf(fileName: string): Promise<string>;
  /** Lets requests fail from now on. Chromium logs each as an error, and a refresh may repeat one at any time. */
  allowFailedRequests(): void;
}

/** Opens the inspector on these session files, by name, until the test ends. */
export async function openInspector(
  sessions: Files,
  { agentFiles, env, ...options }: BrowserContextOptions & { agentFiles?: Files; env?: NodeJS.ProcessEnv } = {},
): Promise<Inspector> {
  browser ??= launchChromium(executable ?? "");
  const host = await startHost(sessions, agentFiles, env);
  onTestFinished(host.stop);
  const context = await (await browser).newContext({
    viewport: { width: 1280, height: 800 },
    locale: "en-US",
    permissions: ["clipboard-read", "clipboard-write"],
    ...options,
  });
  const errors: string[] = [];
  let requestsMayFail = false;
  onTestFinished(async () => {
    const logged = [...errors];
    await context.close();
    expect(logged).toEqual([]);
  });

  const page = await context.newPage();
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("console", (message) => {
    const isAllowed = requestsMayFail && message.text().startsWith("Failed to load resource");
    if (message.type() === "error" && !isAllowed) errors.push(message.text());
  });
  page.on("pageerror", (error) => errors.push(error.message));
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== new URL(host.url).origin) errors.push(`Requested ${request.url()}`);
  });
  await visit("");

  async function visit(hash: string) {
    await page.goto(host.url + hash);
    // The page has loaded before the app is drawn, and a key pressed in between would be lost.
    await page.getByRole("main").waitFor();
  }

  function allowFailedRequests() {
    requestsMayFail = true;
  }

  async function keyOf(fileName: string) {
    const find = () =>
      page.evaluate(async (name) => {
        const request = { method: "POST", headers: { "content-type": "application/json" }, body: "{}" };
        const rows: { key: string; path: string }[] = await (await fetch("/api/sessions", request)).json();
        return rows.find(({ path }) => path.split(/[\\/]/).at(-1) === name)?.key ?? "";
      }, fileName);
    await eventually(find).not.toBe("");
    return find();
  }

  return { ...host, page, visit, keyOf, allowFailedRequests };
}

/** `expect.poll`, patient enough for a busy machine. Read the page once only for what must never be there. */
export function eventually<Value>(read: () => Value) {
  return expect.poll(read, { timeout: PATIENCE_MS });
}

/** Fails on a serious or critical finding of axe, in the light theme or the dark. */
export async function expectAccessible(page: Page) {
  for (const colorScheme of ["dark", "light"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await new AxeBuilder({ page }).options({ resultTypes: ["violations"] }).analyze();
    const findings = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${colorScheme}, ${id}: ${node.html} ${node.failureSummary}`));
    expect(findings).toEqual([]);
  }
}
