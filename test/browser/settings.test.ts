import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { SETTINGS } from "@plimsoll/core/config/shape";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { chain, fileWith, header, jsonLines, reply, scratchFolder, user } from "../support/session-files.ts";

const saved = (path) => eventually(() => existsSync(path) && parse(readFileSync(path, "utf8")));

async function openSettings(text?: string) {
  const project = scratchFolder();
  const inspector = await openInspector({
    "a.jsonl": jsonLines([header({ cwd: project }), ...chain([user("hi"), reply("ok")])]),
  });
  const { page, sessionsDir } = inspector;
  const file = join(sessionsDir, "../../plimsoll.json");
  if (text) fileWith(text, file);
  await page.getByRole("link", { name: "Settings" }).click();
  const control = (name) => page.getByLabel(name, { exact: true });
  async function enter(name, typed) {
    await control(name).fill(typed);
    await control(name).press("Enter");
  }
  return { ...inspector, project, file, control, enter, row: (key) => page.locator(`[data-key="${key}"]`) };
}

describeInBrowser("the Settings screen", () => {
  test("shows every setting, privacy up front, and saves each kind of value", async () => {
    const { page, file, control, enter } = await openSettings("// mine\n{}\n");
    await page.getByText("Every setting is at its default.").waitFor();
    await eventually(() => page.locator("[data-key]").count()).toBe(SETTINGS.length);
    await eventually(() => page.getByRole("main").getByRole("heading", { level: 2 }).first().innerText()).toBe(
      "Privacy",
    );
    await eventually(() => page.locator('[data-key="retrieval.embedding.endpoint"]').innerText()).toContain(
      "Default: none.",
    );
    await eventually(() => control("retrieval.embedding.endpoint").inputValue()).toBe("");

    await control("privacy.redactSecrets").click();
    await control("context.mode").selectOption("observer");
    await enter("context.workingSetTokens", "12,000");
    await control("privacy.remoteDefaultAllowed").getByLabel("internal").click();
    await control("privacy.remoteDefaultAllowed").getByLabel("normal").click();
    await enter("Add to privacy.localEndpoints", "http://gpu-box:11434");
    await enter("Add to privacy.paths", "<b>/*.pem");
    await control("privacy.paths.<b>/*.pem").selectOption("local-only");
    await enter("Add to privacy.remoteProviders", "openai");
    await control("privacy.remoteProviders.openai").getByLabel("normal").click();
    await enter("Add to modelAwareness.overrides", "openai/gpt-5.1");
    await enter("modelAwareness.overrides.openai/gpt-5.1.contextWindow", "64000");
    await saved(file).toEqual({
      privacy: {
        redactSecrets: false,
        remoteDefaultAllowed: [],
        localEndpoints: ["http://gpu-box:11434"],
        paths: { "<b>/*.pem": "local-only" },
        remoteProviders: { openai: ["normal"] },
      },
      context: { mode: "observer", workingSetTokens: 12000 },
      modelAwareness: { overrides: { "openai/gpt-5.1": { contextWindow: 64000 } } },
    });
    expect(readFileSync(file, "utf8")).toMatch(/^\/\/ mine\n/);
    await page.getByText("You have changed 8 settings.").waitFor();
    await expectAccessible(page);
  });

  test("a second click on a switch undoes the first, though that is still being saved", async () => {
    const { page, file, control } = await openSettings();
    const clicked = Promise.withResolvers<void>();
    const values: boolean[] = [];
    await page.route("**/api/changeSetting", async (route) => {
      await clicked.promise;
      values.push(route.request().postDataJSON().changes[0].value);
      await route.continue();
    });
    await control("privacy.enabled").dblclick();
    clicked.resolve();
    await eventually(() => values).toEqual([false, true]);
    await saved(file).toEqual({ privacy: { enabled: true } });
  });

  test("says why a value is refused, and resets and removes values", async () => {
    const text = '{"context": {"softLimitRatio": 0.5}, "privacy": {"paths": {"a": "internal"}}}';
    const { file, control, enter, row } = await openSettings(text);
    await enter("context.softLimitRatio", "80");
    await eventually(() => row("context.softLimitRatio").getByRole("alert").innerText()).toContain(
      "from 0.05 to 1, not 80",
    );
    expect(readFileSync(file, "utf8")).toBe(text);
    await control("Reset context.softLimitRatio").click();
    await eventually(() => control("context.softLimitRatio").inputValue()).toBe("0.8");
    await control("Remove a from privacy.paths").click();
    await saved(file).toEqual({});
  });

  test("lets a project set only budgets and stricter privacy", async () => {
    const { page, project, control, enter, row, keyOf } = await openSettings('{"context": {"maxImages": 5}}');
    await keyOf("a.jsonl");
    await control("Settings of").selectOption({ label: `${basename(project)} (${project})` });
    await page.getByText("uses the global settings").waitFor();
    await eventually(() => row("context.mode").count()).toBe(0);
    await row("context.maxImages").getByText("Global").waitFor();
    await control("privacy.enabled").click();
    await eventually(() => page.getByRole("alert").innerText()).toContain("may only make privacy stricter");
    await enter("context.maxImages", "2");
    await saved(join(project, ".pi", "plimsoll.json")).toEqual({ context: { maxImages: 2 } });
    await page.reload();
    await row("context.maxImages").getByText("Project").waitFor();
  });

  test("takes no project but that of a listed session", async () => {
    const { page, visit, allowFailedRequests } = await openSettings();
    allowFailedRequests();
    await visit(`#/settings?project=${encodeURIComponent(scratchFolder())}`);
    await eventually(() => page.getByRole("alert").innerText()).toBe("No listed session is of that project.");
  });

  test("follows the file, and does not overwrite one that is broken", async () => {
    const { page, file, control } = await openSettings();
    await page.getByText("Every setting is at its default.").waitFor();
    fileWith('{\n"enabled" false}', file);
    await eventually(() => page.getByRole("note").innerText()).toContain("colon expected on line 2");
    await control("artifacts.enabled").click();
    await eventually(() => page.getByRole("alert").innerText()).toContain("Nothing was saved");
    expect(readFileSync(file, "utf8")).toBe('{\n"enabled" false}');
    await expectAccessible(page);
  });

  test("is reached from the palette, and filtered", async () => {
    const { page } = await openInspector({});
    await page.getByRole("button", { name: "Search" }).click();
    await page.getByRole("combobox").fill("settings");
    await page.getByRole("option", { name: "Settings" }).click();
    await page.getByLabel("Filter settings").fill("hardlimit");
    await eventually(() => page.locator("[data-key] h3").allInnerTexts()).toEqual(["Hard limit ratio"]);
  });
});
