import { expect, test } from "vitest";
import { describeInBrowser, eventually, expectAccessible, openInspector } from "../support/browser.ts";
import { chain, header, jsonLines, reply, user } from "../support/session-files.ts";
import { KEY, MODELS, PASSWORD, switchedSession } from "./switched-session.ts";

async function openTab(tab: string) {
  const plain = jsonLines([header({ id: "plain", timestamp: "2026-02-01" }), ...chain([user("Hello"), reply("Hi")])]);
  const inspector = await openInspector({
    "a.jsonl": switchedSession(),
    "b.jsonl": plain,
    "../../models.json": MODELS,
  });
  await inspector.visit(`#/session/${await inspector.keyOf("a.jsonl")}`);
  const tabs = inspector.page.getByRole("navigation", { name: "Views of the session" });
  const answers: Promise<string>[] = [];
  inspector.page.on("response", (response) => {
    if (/\/api\/\w*(?:witch|privacy|Secret)/.test(response.url())) answers.push(response.text().catch(() => ""));
  });
  await tabs.getByRole("link", { name: tab }).click();
  return { ...inspector, tabs, answered: async () => (await Promise.all(answers)).join() };
}

describeInBrowser("the Switches tab", () => {
  test("leads from a failed switch to its cause, the entries behind it and a model that works", async () => {
    const { page, answered } = await openTab("Switches");
    const report = page.getByRole("region", { name: "The switch" });
    const row = (name) => report.getByRole("table", { name: "The first call" }).getByRole("row", { name });
    await page.getByText("The model changed twice. 2 switches failed").waitFor();
    await report.getByText("did not accept the credentials").waitFor();
    expect(await report.locator("pre").innerText()).toMatch(/^401 <img .+ provided: •+$/);

    await page
      .getByRole("navigation", { name: "Changes of model" })
      .getByRole("link", { name: /^small/ })
      .click();
    await report.getByText("The switch to ollama/small failed at call 9.").waitFor();
    await report.getByText("the request was larger than the model's window").waitFor();
    await eventually(() => row(/^What fits/).innerText()).toMatch(
      /25,\d+ tokens over the window. estimated.+can recall. simulated/s,
    );
    await eventually(() => row(/^Thinking/).innerText()).toContain("The thinking in 6 replies");
    await eventually(() => row(/^Images/).innerText()).toContain("The model takes only text");
    await eventually(() => report.getByRole("row", { name: /^Window/ }).innerText()).toMatch(
      /200,000 tokens.+32,000 tokens/s,
    );
    await expectAccessible(page);

    await row(/^What fits/)
      .getByText("17 entries")
      .click();
    await row(/^What fits/)
      .getByRole("link", { name: "read src/cart.ts" })
      .first()
      .click();
    await eventually(() => page.url()).toMatch(/tab=transcript.*entry=e6/);
    await page.goBack();

    await page.getByLabel("What if I switched at call 9?").fill("other/mid");
    await page.keyboard.press("Enter");
    await eventually(() => page.url()).toContain("to=other%2Fmid");
    await page.reload();
    await report.getByText(/^Had call 9 gone to other\/mid, Pi alone would send all/).waitFor();
    await eventually(() => row(/^Privacy/).innerText()).toMatch(
      /other receives 2 secrets and the restricted text.+may receive all but the restricted text in 1 message/s,
    );
    await row(/^Privacy/)
      .getByRole("link", { name: "Privacy" })
      .click();
    await page
      .getByText("With Plimsoll and today's rules, other may receive all but the restricted text in 1 message")
      .waitFor();
    expect(await answered()).not.toContain(KEY);
  });

  test("offers a what-if on a session with no switch, and names a model that it does not know", async () => {
    const { page, visit, keyOf, allowFailedRequests } = await openTab("Switches");
    await visit(`#/session/${await keyOf("b.jsonl")}?tab=switches`);
    await page.getByText("The model never changed on this branch.").waitFor();
    allowFailedRequests();
    await page.getByLabel("What if I switched at call 1?").fill("no/such");
    await page.keyboard.press("Enter");
    await page.getByRole("alert").getByText("no/such is neither in Pi's catalogue").waitFor();
  });
});

describeInBrowser("the Privacy tab", () => {
  test("shows who was sent each secret and what a provider would receive, and fetches a value only on request", async () => {
    const { page, answered } = await openTab("Privacy");
    await page.getByText("This session has sent 2 secrets to cloud and other.").waitFor();
    const text = page.getByRole("region", { name: "Text as received" });
    await eventually(() => text.innerText()).toMatch(/OPENAI_API_KEY=REDACTED_SECRET_\w{10}\n/);
    await page.getByRole("button", { name: /Check it against <b>this/ }).click();
    await text.getByText("[withheld by the user's privacy settings: local-only]").waitFor();
    await eventually(() => text.innerText()).toContain("Withheld as local-only: it is marked so.");
    await expectAccessible(page);

    await page.getByLabel("Call 11 as received by").fill("ollama/small");
    await page.keyboard.press("Enter");
    await text.getByText("Margin on boots").waitFor();
    await page.getByRole("button", { name: /read \.env/ }).click();
    await eventually(() => text.innerText()).toMatch(/OPENAI_API_KEY=•+\n/);
    expect(await answered()).not.toContain(KEY);

    const secret = page.getByRole("listitem").filter({ hasText: "API key" });
    await eventually(() => secret.innerText()).toMatch(
      /Sent to cloud\s+7 calls, from call 2\s+Sent to ollama \(local\)/,
    );
    await secret.getByRole("button", { name: "Reveal" }).click();
    await secret.getByText(KEY).waitFor();
    expect(await answered()).not.toContain(PASSWORD);
    await secret.getByRole("button", { name: "Hide" }).click();
    await secret.getByText(KEY).waitFor({ state: "detached" });
  });

  test("has a preview in Settings, of the last session opened, that follows the toggles", async () => {
    const { page, visit, keyOf } = await openTab("Context");
    await page.getByRole("link", { name: "Settings" }).click();
    const preview = page.getByRole("complementary", { name: "Preview" });
    await preview.getByText("all but the restricted text in 1 message, with 2 secrets replaced.").waitFor();
    await expectAccessible(page);
    await page.getByLabel("privacy.redactSecrets", { exact: true }).click();
    await preview.getByText("all but the restricted text in 1 message, 2 secrets included.").waitFor();
    await page.getByLabel("privacy.enabled", { exact: true }).click();
    await preview.getByText("would receive everything, 2 secrets included.").waitFor();

    await visit(`#/session/${await keyOf("b.jsonl")}`);
    await page.getByRole("link", { name: "Settings" }).click();
    await preview.getByRole("link", { name: "Hello" }).waitFor();
  });
});
