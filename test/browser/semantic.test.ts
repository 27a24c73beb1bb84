import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { MODEL, modelFolder, QUESTION, semanticWith, serve } from "../support/embeddings.ts";
import { parkedCar } from "../support/parked-car.ts";
import { chain, header, jsonLines, reply, scratchFolder, user } from "../support/session-files.ts";

const SESSIONS = { "car.jsonl": jsonLines([header(), ...chain([...parkedCar(), user(QUESTION), reply("No idea.")])]) };

describeInBrowser("semantic retrieval", () => {
  test("is turned on beside privacy: a model is downloaded, through a failure, and both toggles are saved", async () => {
    const rest = Promise.withResolvers<void>();
    let [asked, isDown] = [0, true];
    const hub = await serve(async ({ url = "" }, response) => {
      asked++;
      if (isDown) return void response.writeHead(503).end();
      const bytes = Buffer.from(MODEL[basename(url)]);
      response.writeHead(200, { "content-length": bytes.length }).write(bytes.subarray(0, 60));
      await rest.promise;
      response.end(bytes.subarray(60));
    });
    const { page, sessionsDir } = await openInspector(SESSIONS, { env: { HF_ENDPOINT: hub } });
    await page.getByRole("link", { name: "Settings" }).click();
    await page.getByLabel("privacy.redactSecrets", { exact: true }).click();
    await page.getByText("You have changed 1 setting.").waitFor();
    await page.getByRole("navigation", { name: "Sections" }).getByText("Semantic retrieval").click();
    await eventually(() => page.locator("h2:focus").innerText()).toBe("Semantic retrieval");
    const panel = page.getByRole("region", { name: "Semantic retrieval", exact: true });
    await panel.getByText("Off: only words").waitFor();
    expect([asked, existsSync(join(sessionsDir, "../../plimsoll/cache/models"))]).toEqual([0, false]);

    await panel.getByLabel("retrieval.semantic", { exact: true }).click();
    await panel.getByRole("alert").getByText("it answered 503").waitFor();
    isDown = false;
    await panel.getByRole("button", { name: "Try again" }).click();
    await panel.getByRole("progressbar", { name: "Downloading minishlab/potion-base-8M" }).waitFor();
    await expectAccessible(page);
    rest.resolve();
    await panel.getByText("Indexed 1 recent session.").waitFor();
    expect(existsSync(join(sessionsDir, "../../plimsoll/cache/vectors.db"))).toBe(true);
    expect(JSON.parse(readFileSync(join(sessionsDir, "../../plimsoll.json"), "utf8"))).toMatchObject({
      privacy: { redactSecrets: false },
      retrieval: { semantic: true },
    });
  });

  test.each([
    ["finds an entry by its meaning", modelFolder, /Nothing of note|automobile|So it goes/],
    ["says why it matches only words", scratchFolder, /only words are matched/],
  ])("the search palette, in one session, %s", async (_, folder, shown) => {
    const agentFiles = { "plimsoll.json": semanticWith({ staticModel: folder() }) };
    const { page, visit, keyOf } = await openInspector(SESSIONS, { agentFiles });
    await visit(`#/session/${await keyOf("car.jsonl")}`);
    await page.keyboard.press("Control+k");
    const palette = page.getByRole("dialog", { name: "Search" });
    await palette.getByRole("combobox").fill("car");
    await page.keyboard.press("Tab");
    await eventually(() => palette.innerText()).toMatch(shown);
  });

  test("the retrieval tab shows hybrid beside lexical, with each candidate's similarity", async () => {
    const agentFiles = { "plimsoll.json": semanticWith({ staticModel: modelFolder() }) };
    const { page, visit, keyOf } = await openInspector(SESSIONS, { agentFiles });
    await visit(`#/session/${await keyOf("car.jsonl")}`);
    await page.getByRole("link", { name: "Retrieval" }).click();
    const best = page.getByRole("region", { name: "Hybrid" }).getByRole("listitem").first();
    await best.getByText("Similarity").waitFor();
    await eventually(() => best.textContent()).toContain("Similarity1.00");
    await page.getByRole("region", { name: "Lexical" }).getByText("Nothing matches.").waitFor();
    await expectAccessible(page);
  });
});
