// Holds what the Switches and Privacy tabs say of a managed session to the bytes that its providers received.
import { privacyView, receivedText } from "@plimsoll/inspector/privacy/privacy-view";
import { sentSecrets } from "@plimsoll/inspector/privacy/sent-secrets";
import { switchesView } from "@plimsoll/inspector/switches/switch-list";
import { switchReport, whatIfSwitched } from "@plimsoll/inspector/switches/switch-report";
import { expect, test } from "vitest";
import { KEY } from "./browser/switched-session.ts";
import { startPi } from "./support/pi.ts";
import { openRecorded } from "./support/recorded-privacy.ts";

test.each(["managed", "observer"])(
  "in %s mode, a secret is listed as sent only where it arrived",
  { timeout: 120_000 },
  async (mode) => {
    await using pi = await startPi({
      model: "ollama/200k",
      extensions: ["dist/extension.js"],
      agentFiles: { "plimsoll.json": { context: { mode } } },
    });
    await pi.prompt(`My key is ${KEY}`);
    for (let turn = 0; turn < 5; turn++) await pi.prompt(`Part ${turn}: ${"the cart adds its totals ".repeat(1200)}`);
    const model = mode === "managed" ? "chat/32k" : "chat/128k";
    await pi.setModel(model);
    await pi.prompt("Sum up.");
    const remote = pi.provider.lastRequest();
    await pi.restart({ extensions: [], model: "responses/1m" });
    await pi.prompt(`Again, it is ${KEY}`);

    const privacy = await openRecorded(await pi.sessionFile(), pi.agentDir);
    const [secret] = sentSecrets(privacy).secrets;
    const arrived = Map.groupBy(
      pi.provider.requests.filter(({ raw }) => raw.includes(KEY)),
      ({ provider }) => provider,
    );
    expect([...arrived.keys()]).toEqual(["ollama", "responses"]);
    expect(secret.sentTo.map(({ provider, calls }) => [provider, calls])).toEqual(
      [...arrived].map(([name, { length }]) => [name, length]),
    );
    expect(remote.text).toContain(secret.id);
    expect(secret.keptFrom).toMatchObject([{ provider: "chat", calls: 1 }]);

    const report = await switchReport(privacy, switchesView(privacy.analysis).switches[0].entryId);
    const { request, effects } = mode === "managed" ? report.plimsoll : report.stock;
    expect(request).toMatchObject({ tokens: remote.tokens, basis: "reported", call: 7 });
    expect(effects.fit.text).toMatch(mode === "managed" ? /^Folded because/ : /^Everything fitted/);
    expect(effects.privacy.text).toContain("1 secret replaced");
  },
);

test("a what-if that folds still holds the pins", async () => {
  await using pi = await startPi({ extensions: ["dist/extension.js"] });
  await pi.command(`/context pin ${"Take care. ".repeat(300)}`);
  for (let turn = 0; turn < 5; turn++) await pi.prompt(`Part ${turn}: ${"the cart adds its totals ".repeat(1200)}`);
  await pi.prompt("Sum up.");
  const { plimsoll } = await whatIfSwitched(await openRecorded(await pi.sessionFile(), pi.agentDir), 6, "chat/32k");
  expect(plimsoll.effects.fit.text).toMatch(/^Folded because/);
  expect(JSON.stringify(plimsoll.request.byKind)).toContain("pins");
});

test("the privacy view of a folded call is what arrived, with its pins and what it quotes from before a compaction", async () => {
  await using pi = await startPi({
    extensions: ["dist/extension.js"],
    agentFiles: { "plimsoll.json": { privacy: { redactSecrets: false } } },
  });
  await pi.prompt(`My key is ${KEY}`);
  await pi.command("/context pin Answer in Welsh");
  for (let turn = 0; turn < 5; turn++) {
    pi.provider.script(`Answer ${turn}: ${"the cart adds its totals ".repeat(1200)}`);
    await pi.prompt(`Part ${turn}`);
  }
  await pi.send({ type: "compact" });
  await pi.prompt("Sum up.");
  const sent = pi.provider.lastRequest().text;
  const privacy = await openRecorded(await pi.sessionFile(), pi.agentDir);
  const { model } = privacy.analysis.call(7);
  const view = privacyView(privacy, 7, model);
  expect(sent).toContain(KEY);
  expect(view).toMatchObject({ basis: "reported", headline: expect.stringContaining("1 secret included") });
  const shown = view.items
    .filter(({ kind }) => kind !== "system")
    .flatMap(({ key }) => receivedText(privacy, 7, model, key).flatMap(({ runs }) => runs));
  expect(shown.filter(({ kind, text }) => kind === "plain" && !sent.includes(text))).toEqual([]);
  expect(JSON.stringify(shown)).toContain("Answer in Welsh");
  expect(JSON.stringify([view, shown])).not.toContain(KEY);
  expect(privacyView(privacy, 7, "responses/1m")).toMatchObject({
    basis: "simulated",
    headline: expect.stringMatching(/may receive .* 1 secret included/),
  });
});
