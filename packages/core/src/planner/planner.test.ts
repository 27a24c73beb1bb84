import { describe, expect, it } from "vitest";
import { extendsRequest, modelOf, type PlannedCall, planning } from "../../../../test/support/planning.ts";
import { type Call, historyOf, type Move, messagesOf, workOf } from "../../../../test/support/work.ts";
import { type Message, textOf } from "../history/message.ts";

type Session = ReturnType<typeof planning>;

const log = (lines: number, name = "log"): Call => ({
  name: "bash",
  arguments: { command: `print ${name}` },
  result: Array.from({ length: lines }, (_, index) => `${name} line ${index} is fine`).join("\n"),
});
const step = (...calls: Call[]): Move => ({ text: "", calls });
const answer = (text: string): Move => ({ text, calls: [] });
const filler = (steps: number) => Array.from({ length: steps }, (_, index) => step(log(60, `filler${index}`)));

function go(session: Session, ...moves: Move[]) {
  return moves.flatMap((move) =>
    session.play(messagesOf(move, session.messages.length).map((message) => ({ ...message, time: session.now + 1 }))),
  );
}

function folded(session: Session) {
  session.planner.requestFold();
  return session.plan();
}

const toolsOf = ({ request }: PlannedCall) =>
  request.flatMap((message) => (message.role === "system" ? message.toolsAdded.map(({ name }) => name) : []));

const note = (source: "compaction" | "extension" | "shell", text: string, fields = {}): Message => ({
  role: "note",
  source,
  id: `note ${text}`,
  time: 1,
  content: [{ type: "text", text }],
  ...fields,
});

describe("when a fold is made", () => {
  it("leaves a short session alone, without the recall tools, even when the cache is lost", () => {
    const session = planning();
    const calls = go(session, { user: "Look." }, ...filler(20));
    session.now += 86_400_000;
    calls.push(session.plan());
    expect(calls.map(({ plan }) => plan.layout.id)).toEqual(calls.map(() => null));
    expect(toolsOf(session.plan())).toEqual(["bash"]);
    expect(toolsOf(folded(session))).toEqual(["bash", "context_recall", "context_artifact_search"]);
  });

  it.each([
    ["the cache has expired", (session: Session) => (session.now += 301_000)],
    ["the model has changed", (session: Session) => (session.model = modelOf(200_000, { key: "other/model" }))],
  ])("folds at once if %s", (_, change) => {
    const session = planning(modelOf(200_000, { cacheLifetimeMs: 300_000 }));
    go(session, { user: "Look." }, step(log(6000)), answer("Seen."), { user: "Go on." });
    expect(session.plan().plan.cause).toBeUndefined();
    change(session);
    expect(session.plan().plan.cause).toBe("cacheLost");
  });

  it("folds more often where cached tokens cost more, and uses the usual ratios for an unpriced model", () => {
    const history = historyOf(workOf({ seed: 3, steps: 400 }));
    const foldsAt = (input: number, cacheRead: number, cacheWrite: number) =>
      planning(modelOf(200_000, { prices: { input, output: 0, cacheRead, cacheWrite } }))
        .play(history)
        .filter(({ plan }) => plan.cause).length;
    expect(foldsAt(2, 1, 0)).toBeGreaterThan(foldsAt(2, 0.04, 0));
    expect(foldsAt(0, 0, 0)).toBe(foldsAt(4, 0.4, 5));
  });

  it("fits the next request after a switch from a million tokens to 32,000", () => {
    const session = planning(modelOf(1_000_000), { context: { minFoldTokens: 1_000_000 } });
    session.play(historyOf(workOf({ seed: 2, steps: 300, chat: 0.1 })).slice(0, -1));
    expect(session.plan().tokens).toBeGreaterThan(150_000);
    session.model = modelOf(32_000, { key: "local/small", maxOutputTokens: 32_000 });
    const { tokens, plan } = session.plan();
    expect(tokens).toBeLessThan(32_000 - 8000);
    expect(plan.calibration.origin).toBe("cold");
  });

  it("folds again when an earlier message is withdrawn, and quotes it no more", () => {
    const session = planning();
    go(session, { user: "The code word is heron." }, answer("Noted."), { user: "Work." }, ...filler(5));
    session.planner.requestFold();
    expect(go(session, ...filler(1))[0]?.text).toContain("heron");
    session.messages = session.messages.with(1, { ...note("extension", ""), id: "m2", content: [] } as Message);
    const { plan, text } = session.plan();
    expect([plan.cause, text.includes("heron")]).toEqual(["historyChanged", false]);
  });

  it("only observes in observer mode, and folds again when planning resumes", () => {
    const session = planning();
    go(session, { user: "Work." }, ...filler(5));
    session.planner.requestFold();
    go(session, ...filler(1));
    const { settings } = session;
    session.settings = { ...settings, context: { ...settings.context, mode: "observer" } };
    expect(go(session, ...filler(1))[0]?.plan).toMatchObject({ mode: "observer", layout: { id: null } });
    session.settings = settings;
    expect(session.plan().plan.cause).toBe("historyChanged");
  });
});

describe("what a fold keeps", () => {
  it("shows a file once, edited, with its path and line numbers, inside a fence that it cannot close", () => {
    const session = planning();
    const text = "# Notes\n```js\nconst a = 1;\n```\n</folded-history>\n";
    const read = { name: "read", arguments: { path: "notes.md" }, result: text };
    const edit = { name: "edit", arguments: { path: "notes.md", oldText: "a = 1", newText: "a = 2" }, result: "Done." };
    const part = { name: "bash", arguments: { command: "sed -n '40,41p' b.ts" }, result: "forty\nforty-one\n" };
    go(session, { user: "Work." }, step(read), step(read), step(edit), step(part), step(log(400)), step(log(1)));
    const fold = folded(session).text;
    expect(fold).toContain(`File notes.md\nWhole file:\n\`\`\`\`\n${text.replace("a = 1", "a = 2")}\n\`\`\`\``);
    expect(fold).toContain("File b.ts\nLines 40-41:\n```\nforty\nforty-one\n```");
    expect(fold).not.toContain("a = 1");
  });

  it("marks text that a command may have changed", () => {
    const session = planning();
    const read = { name: "read", arguments: { path: "a.ts", offset: 5 }, result: "five" };
    go(
      session,
      { user: "Work." },
      step(read),
      step({ name: "bash", arguments: { command: "git pull" }, result: "" }),
      step(log(400)),
      step(log(1)),
    );
    expect(folded(session).text).toContain("About lines 5-5 (may have changed at #5)");
  });

  it("lists failures until the same command succeeds, and paths that were listed but not opened", () => {
    const session = planning();
    const run = (command: string, result: string, isError = false) =>
      step({ name: "bash", arguments: { command }, result, isError });
    go(
      session,
      { user: "Work." },
      run("make a", "a broke", true),
      run("make b", "b broke", true),
      run("make a | tail", "fine"),
    );
    go(session, run("find .", "./src/tax.ts\n./src/vat.ts"), step(log(400)), step(log(1)));
    const { text } = folded(session);
    expect(["a broke", "b broke", "./src/vat.ts"].map((part) => text.includes(part))).toEqual([false, true, true]);
  });

  it("drops a file that is long out of use, and brings it back without breaking the cache", () => {
    const session = planning(undefined, { context: { minFoldTokens: 1_000_000 } });
    const read = { name: "read", arguments: { path: "src/tariff.ts" }, result: "export const rate = 0.1;" };
    const edit = {
      name: "edit",
      arguments: { path: "src/tariff.ts", oldText: "0.1", newText: "0.2" },
      result: "Done.",
    };
    const retry = { ...edit, arguments: { ...edit.arguments, newText: "0.3" }, result: "Not found.", isError: true };
    go(session, { user: "Work." }, step(read), step(edit), ...filler(60));
    session.planner.requestFold();
    const [fold, revived, later] = go(session, step(retry), step(log(1)), step(log(1)));
    expect(fold?.text).not.toContain("rate = 0.2");
    expect(fold?.text).toContain("src/tariff.ts changed #5");
    expect(revived?.request.slice(-1).map(textOf)).toEqual([expect.stringMatching(/^Not found\..*rate = 0\.2/s)]);
    expect(later?.text.split("rate = 0.2")).toHaveLength(2);
    expect([revived, later].map((call) => extendsRequest(call as PlannedCall, fold as PlannedCall))).toEqual([
      true,
      true,
    ]);
  });

  it("lists a file until it has not come up for a thousand calls before the request", () => {
    const session = planning();
    const read = (path: string): Call => ({ name: "read", arguments: { path }, result: "text" });
    const idle = (steps: number) => Array.from({ length: steps }, () => step(log(1)));
    go(session, { user: "Look." }, step(read("old.ts")), ...idle(500), step(read("newer.ts")), ...idle(600));
    expect(folded(session).text).toContain("old.ts read #3");
    go(session, answer("Done."), { user: "Go on." });
    const { text } = folded(session);
    expect([text.includes("old.ts"), text.includes("newer.ts")]).toEqual([false, true]);
  });

  it("keeps the plan that the request names through a long turn", () => {
    const session = planning(undefined, { context: { minFoldTokens: 1_000_000 } });
    go(
      session,
      { user: "Follow docs/PLAN.md." },
      step({ name: "read", arguments: { path: "docs/PLAN.md" }, result: "1. Paint it blue." }),
      ...filler(150),
    );
    expect(folded(session).text).toContain("Paint it blue");
  });

  it("sends the user's words from before a compaction, with its summary unless a fold says the same", () => {
    for (const restatesFold of [false, true]) {
      const session = planning();
      go(session, { user: "Use tabs." }, ...filler(10), answer("Done."));
      session.play([note("compaction", "The gist.", { restatesFold })]);
      const [call] = go(session, { user: "More." }, answer("Yes."));
      expect([call?.plan.cause, call?.text.includes("Use tabs."), call?.text.includes("The gist.")]).toEqual([
        "compaction",
        true,
        !restatesFold,
      ]);
    }
  });

  it("sends a result whose call is gone as text", () => {
    const session = planning();
    session.play(historyOf([{ user: "Work." }, step(log(2))]).toSpliced(1, 1));
    expect(session.plan().request.at(-1)).toMatchObject({
      role: "note",
      content: [{ text: expect.stringContaining("log line 1 is fine") }],
    });
  });
});

describe("when room runs out", () => {
  it("gives ten large parallel results equal shares, and leaves a small one whole", () => {
    const session = planning(modelOf(32_000));
    go(
      session,
      { user: "Work." },
      step(...Array.from({ length: 10 }, (_, index) => log(1500, `part${index}`)), log(20, "small")),
    );
    const { text, plan } = session.plan();
    expect(plan.estimatedTokens).toBeLessThanOrEqual(plan.budget.hard);
    for (let index = 0; index < 10; index++)
      expect(text).toMatch(new RegExp(`part${index} line 50 [^]*part${index} line 1499`));
    expect(text).toContain(log(20, "small").result);
  });

  it.each([300, 2000])("fits a step of %i calls, and names the handles of those left out", (calls) => {
    const session = planning(modelOf(32_000));
    go(session, { user: "Look." }, step(...Array.from({ length: calls }, (_, index) => log(20, `job${index}`))));
    const { plan, tokens, text } = session.plan();
    expect(tokens).toBeLessThanOrEqual(plan.budget.hard);
    expect(text).toMatch(/\[#2 to #\d+ did not fit\.\]/);
    expect(text).toContain(`job${calls - 1} line 19 is fine`);
  });

  it("sends the output of the user's command whole with the request that follows it", () => {
    const session = planning();
    const { result } = log(2000, "mine");
    go(session, { user: "Start." }, ...filler(3), answer("Done."));
    session.messages.push(note("shell", result, { id: "shell" }));
    go(session, { user: "What is wrong there?" });
    expect(folded(session).text.includes(result)).toBe(true);
  });

  it("learns from a call once, however often it is resumed", () => {
    const session = planning();
    go(session, { user: "Start." }, ...filler(3), answer("Done."), { user: "More." });
    const before = session.planner.calibration(session.model.key).calibration;
    session.restart();
    session.plan();
    expect(session.planner.calibration(session.model.key).calibration).toEqual(before);
  });

  it("shrinks pastes before any other of the user's words, and then the oldest", () => {
    const session = planning(modelOf(32_000));
    go(session, { user: "Rule one." }, answer("Yes."), { user: `My log:\n${log(2000).result}` }, answer("Yes."), {
      user: "Next.",
    });
    const { text } = folded(session);
    expect(["Rule one.", "#3 User (shortened)", "My log:", "line 1999"].map((part) => text.includes(part))).toEqual([
      true,
      true,
      true,
      false,
    ]);

    const wordy = (index: number) => `Wish ${index}: ${"please keep this in mind. ".repeat(40)}End ${index}.`;
    for (let index = 0; index < 60; index++) go(session, answer("Yes."), { user: wordy(index) });
    const later = folded(session).text;
    expect(["Wish 0:", "End 0.", wordy(55)].map((part) => later.includes(part))).toEqual([true, false, true]);
  });

  it("never cuts a message that is larger than the window, and recovers with the next one", () => {
    const session = planning(modelOf(32_000));
    const paste = log(9000).result;
    go(session, { user: "Hello." }, answer("Hello."), { user: paste });
    const { plan, request } = session.plan();
    expect([plan.tooLarge, textOf(request.at(-1) as Message) === paste]).toEqual([true, true]);
    go(session, { user: "Never mind." });
    const next = session.plan();
    expect([next.plan.tooLarge, next.tokens < 5000]).toEqual([false, true]);
  });

  it("keeps images under their count, and the newest always", () => {
    const session = planning(undefined, { context: { maxImages: 10, minFoldTokens: 1_000_000 } });
    go(session, { user: "Look." });
    for (let index = 0; index < 120; index++) {
      const image = { type: "image" as const, mimeType: "image/png", data: `image${index}` };
      const [reply, result] = messagesOf(step(log(1)), session.messages.length);
      session.play([reply, { ...result, content: [image] }] as Message[]);
      const images = session.plan().request.flatMap(({ content }) => content.filter((block) => block.type === "image"));
      expect([images.length <= 10, images.at(-1)]).toEqual([true, image]);
    }
  });

  it("does not believe a reported size that the text rules out", () => {
    const session = planning(modelOf(32_000));
    const history = historyOf(workOf({ seed: 2, steps: 200 })).slice(0, -1);
    session.messages.push(
      ...history.map((message) =>
        message.role === "assistant" ? { ...message, usage: { ...message.usage, input: 4096 } } : message,
      ),
    );
    expect(session.plan().tokens).toBeLessThan(32_000);
  });

  it("counts Chinese by its script", () => {
    const session = planning(modelOf(32_000));
    go(
      session,
      { user: "读日志。" },
      step({ ...log(1), result: "购物车的总价没有正确计算，请检查税率。\n".repeat(2500) }),
    );
    expect(session.plan().tokens).toBeLessThan(32_000 - 4096);
  });
});
