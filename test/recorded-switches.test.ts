// The Switches and Privacy tabs' answers, on written sessions.
import { join } from "node:path";
import { privacyPreview, privacyView, receivedText } from "@plimsoll/inspector/privacy/privacy-view";
import { revealSecret, sentSecrets } from "@plimsoll/inspector/privacy/sent-secrets";
import { replayBranch } from "@plimsoll/inspector/replay/branch-replay";
import { costView } from "@plimsoll/inspector/session/cost-view";
import { switchesView } from "@plimsoll/inspector/switches/switch-list";
import { switchReport, whatIfSwitched } from "@plimsoll/inspector/switches/switch-report";
import { describe, expect, test } from "vitest";
import { billed, change, failed, KEY, MODELS, PASSWORD, switchedSession } from "./browser/switched-session.ts";
import { openRecorded } from "./support/recorded-privacy.ts";
import {
  fileWith,
  type Row,
  reply,
  result,
  scratchFolder,
  sessionFile,
  toolCall,
  user,
} from "./support/session-files.ts";

function open(rows?: Row[]) {
  const agentDir = scratchFolder();
  fileWith(JSON.stringify(MODELS), join(agentDir, "models.json"));
  return openRecorded(rows ? sessionFile(rows) : fileWith(switchedSession()), agentDir);
}

const turn = (model: string, text = "Go on.", tokens = 3000) => [user(text), reply("Done.", billed(model, 0, tokens))];

describe("the list of switches", () => {
  test("has those that no call followed, and those that no entry records", async () => {
    const privacy = await open([
      change("cloud/big"),
      ...turn("cloud/big"),
      ...["cloud/big", "other/mid", "cloud/big"].map(change),
      ...turn("cloud/big"),
      ...turn("gone/unlisted"),
      change("ollama/small"),
    ]);
    const { switches } = switchesView(privacy.analysis);
    expect(switches.map(({ to, call, verdict }) => [to, call, verdict])).toEqual([
      ["other/mid", null, "No call followed"],
      ["cloud/big", 2, "Changed back"],
      ["gone/unlisted", 3, "Cost $0.01"],
      ["ollama/small", null, "No call followed"],
    ]);
    const reports = await Promise.all(switches.map(({ entryId }) => switchReport(privacy, entryId)));
    expect(reports[2]).toMatchObject({ notes: [expect.stringContaining("No entry records")], plimsoll: null });
    expect(reports[3].notes[0]).toMatch(/^Had one gone, Pi alone would send all/);
  });

  test("prices the lost cache as the Cost tab does, at the first call that was billed", async () => {
    const privacy = await open();
    const [miss] = costView(privacy.analysis).misses;
    const report = await switchReport(privacy, switchesView(privacy.analysis).switches[1].entryId);
    expect([miss.call, miss.tokens, miss.cost.toFixed(2)]).toEqual([11, 57_200, "0.20"]);
    expect(report.stock.effects.cache.text).toBe("Call 11 was billed again for 57,200 tokens, which cost $0.20 extra.");
  });

  test("does not blame a switch for a failure after the model had answered", async () => {
    const privacy = await open([
      ...turn("cloud/big"),
      ...turn("other/mid"),
      user("More."),
      failed("other/mid", "529 Overloaded"),
    ]);
    const { headline, switches } = switchesView(privacy.analysis);
    expect(headline).toContain("no switch failed");
    expect((await switchReport(privacy, switches[0].entryId)).failures).toMatchObject([
      { calls: [3], answeredBefore: 1 },
    ]);
  });

  test("notices a server that cuts the prompt without an error", async () => {
    const long = "The cart adds its totals. ".repeat(3000);
    const privacy = await open([...turn("cloud/big", long, 21_000), ...turn("ollama/small", "Go on.", 4096)]);
    expect(switchesView(privacy.analysis).headline).toContain("cut the prompt without saying so");
  });

  test("sizes a call with Plimsoll as the replay does", async () => {
    const privacy = await open();
    const { analysis, agentDir, settings } = privacy;
    const replayed = [...replayBranch(analysis, analysis.session.tree.branchThrough(), settings, {}, agentDir)];
    const billedCalls = analysis.session.calls.flatMap((_, at) => (replayed[at].planned.tokens > 0 ? at + 1 : []));
    expect(
      await Promise.all(
        billedCalls.map(
          async (call) => (await whatIfSwitched(privacy, call, analysis.call(call).model)).plimsoll.request.tokens,
        ),
      ),
    ).toEqual(billedCalls.map((call) => replayed[call - 1].planned.tokens));
  });

  test("sizes a prompt that was not recorded by later calls, if no earlier one was billed", async () => {
    const privacy = await open([...turn("cloud/big", "Hello.", 900), ...turn("cloud/big", "Go on.", 920)]);
    const { stock, plimsoll } = await whatIfSwitched(privacy, 1, "other/mid");
    for (const { request } of [stock, plimsoll]) expect(Math.abs(request.tokens - 900)).toBeLessThan(200);
  });

  test("refuses a what-if for a model that is in no catalogue", async () => {
    const privacy = await open();
    await expect(whatIfSwitched(privacy, 2, "no/such")).rejects.toThrow(
      "neither in Pi's catalogue nor in your models.json",
    );
  });
});

describe("secrets", () => {
  const recipients = ({ sentTo }) => sentTo.map(({ provider, calls }) => `${provider} ${calls}`);

  test("are in no answer until one is revealed, even where a label would cut one in half", async () => {
    const command = `curl ${"-v ".repeat(35)}${KEY}`;
    const privacy = await open([
      user(`${"word ".repeat(24)}${KEY} and ${PASSWORD}`),
      reply([toolCall("c", "bash", { command })], billed("cloud/big", 0, 3000)),
      result("c", `postgres://shop:${PASSWORD}@db`, { toolName: "bash" }),
      failed("other/mid", `401 ${"x ".repeat(290)}${KEY}`),
      ...turn("ollama/small"),
    ]);
    const found = sentSecrets(privacy);
    const answers: unknown[] = [found, privacyPreview(privacy)];
    for (const { entryId } of switchesView(privacy.analysis).switches)
      answers.push(await switchReport(privacy, entryId));
    for (const model of ["cloud/big", "ollama/small"]) {
      for (const call of [1, 3]) {
        const view = privacyView(privacy, call, model);
        answers.push(
          view,
          await whatIfSwitched(privacy, call, model),
          view.items.map(({ key }) => receivedText(privacy, call, model, key)),
        );
      }
    }
    expect(JSON.stringify(answers)).not.toMatch(new RegExp(`${KEY.slice(0, 10)}|${PASSWORD.slice(0, 6)}`));
    expect(found.secrets.map(({ id }) => revealSecret(privacy, id).value).sort()).toEqual([KEY, PASSWORD]);
  });

  test("count as sent on a branch that was left, and before an edit took them out", async () => {
    const privacy = await open([
      ...turn("cloud/big", `Use ${KEY}`),
      { type: "context_edit", targetId: "e1", replacement: { content: "Use the key" } },
      ...turn("other/mid"),
      { ...user("Start again."), parentId: null },
      reply("Done.", billed("ollama/small", 0, 3000)),
    ]);
    expect(sentSecrets(privacy).secrets.map(recipients)).toEqual([["cloud 1"]]);
  });

  test("are not sent in thinking to another model, or after the last call", async () => {
    const thought = reply([{ type: "thinking", thinking: `I saw ${KEY}` }], billed("ollama/small", 0, 3000));
    const privacy = await open([user("Look."), thought, ...turn("cloud/big"), user(`postgres://shop:${PASSWORD}@db`)]);
    expect(sentSecrets(privacy).headline).toBe("This session holds 2 secrets, and none was sent to a remote provider.");
  });

  test("count a private key once, however many lines it has", async () => {
    const lines = ["Qm", "Rn", "So"].map((pair) => `${pair}4x`.repeat(16));
    const edge = (word) => `-----${word} ${"PRIVATE"} KEY-----`;
    const privacy = await open(turn("cloud/big", [edge("BEGIN"), ...lines, edge("END")].join("\n")));
    const { secrets } = sentSecrets(privacy);
    expect(secrets).toMatchObject([{ kind: "Private key" }]);
    expect(revealSecret(privacy, secrets[0].id).value).toBe(lines.join("\n"));
  });
});
